package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordingFile;
import shop.Till;

/** Ways to trace {@link Till#ring}. Those of Ringmark are all recorded by {@code record --pid}. */
final class MethodSubjects {
    private static final Pattern SUMMARY = Pattern.compile("(\\d+) events, 0 lost");
    private static final int CALLS_WHILE_ATTACHED = 200_000;

    private interface Call {
        long with(long id, int qty);
    }

    private interface Count {
        long of(long calls) throws IOException;
    }

    private MethodSubjects() {}

    static Subject byHand(Path output, boolean withValues) throws IOException {
        Call call = withValues ? Till::ringInSpanWithValues : Till::ringInSpan;
        Worker.sink = call.with(0, 0);
        Process recorder = record(output);
        return subject(call, calls -> stop(recorder) / 2);
    }

    static Subject probed(Path output, String values) throws IOException {
        Worker.sink = Till.ring(0, 0);
        Process recorder = record(output, "--method", "shop.Till::ring" + values, "-x", "jvm:instrumentation");
        return subject(Till::ring, calls -> stop(recorder) / (values.contains("return") ? 1 : 2));
    }

    static Subject untouched() {
        return subject(Till::ring, calls -> calls);
    }

    /** After a recording in which the probed code was compiled. */
    static Subject detached(Path output) throws IOException {
        Worker.sink = Till.ring(0, 0);
        Process recorder = record(output, "--method", "shop.*{args}", "--jvm", "all");
        for (int id = 0; id < CALLS_WHILE_ATTACHED; id++) {
            Worker.sink = Till.ring(id, 1);
        }
        if (stop(recorder) < 2L * CALLS_WHILE_ATTACHED) {
            throw new IOException("the probes recorded too little");
        }
        return untouched();
    }

    /** From JDK 25 on. By default it takes a stack trace. */
    static Subject methodTrace(Path output, boolean withStack) throws IOException {
        Path file = output.resolve("methods.jfr");
        jdk.jfr.Recording recording = new jdk.jfr.Recording(Map.of(
                "jdk.MethodTrace#enabled", "true",
                "jdk.MethodTrace#filter", "shop.Till::ring",
                "jdk.MethodTrace#threshold", "0 ns",
                "jdk.MethodTrace#stackTrace", Boolean.toString(withStack)));
        recording.setDestination(file);
        recording.start();
        return subject(Till::ring, calls -> {
            recording.stop();
            long count = 0;
            try (RecordingFile events = new RecordingFile(file)) {
                while (events.hasMoreEvents()) {
                    count += events.readEvent().getEventType().getName().equals("jdk.MethodTrace") ? 1 : 0;
                }
            }
            return count;
        });
    }

    private static Process record(Path output, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("bench.launcher"),
                "record",
                "-o",
                output.toString(),
                "--duration",
                "10m",
                "--pid",
                Long.toString(ProcessHandle.current().pid())));
        command.addAll(List.of(options));
        Process recorder = new ProcessBuilder(command).redirectErrorStream(true).start();
        StringBuilder said = new StringBuilder();
        for (String line = recorder.inputReader().readLine();
                line != null;
                line = recorder.inputReader().readLine()) {
            if (line.startsWith("ringmark: recording")) {
                return recorder;
            }
            said.append('\n').append(line);
        }
        throw new IOException("record said:" + said);
    }

    /** Returns the events of the traces that lost none: the agent's, and that of the process's own copy. */
    private static long stop(Process recorder) throws IOException {
        recorder.toHandle().destroy();
        String said = recorder.inputReader().lines().collect(Collectors.joining("\n"));
        return SUMMARY.matcher(said)
                .results()
                .mapToLong(summary -> Long.parseLong(summary.group(1)))
                .sum();
    }

    private static Subject subject(Call call, Count count) {
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                return call.with(id, qty);
            }

            @Override
            public long finish(long calls) throws IOException {
                return count.of(calls);
            }
        };
    }
}
