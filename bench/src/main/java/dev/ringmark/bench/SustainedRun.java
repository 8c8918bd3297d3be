package dev.ringmark.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs {@link PacedWriters} as a process of its own, on default settings, and counts what is on disk by decoding it.
 *
 * @param bytes the size of every file that the recorder left
 */
record SustainedRun(long emitted, long decoded, double seconds, long bytes) {
    static final int SECONDS = 10;

    enum Recorder {
        RINGMARK_RECORD,
        RINGMARK_IN_PROCESS,
        JFR
    }

    static SustainedRun measure(Recorder recorder, int threads, int eventsPerSecond, PacedWriters.Pacing pacing)
            throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create()) {
            String output = scratch.path().toString();
            Path jfrFile = scratch.path().resolve("events.jfr");
            List<String> command =
                    recorder == Recorder.RINGMARK_RECORD ? tool("record", "-o", output, "--") : new ArrayList<>();
            command.addAll(List.of(java(), "-cp", System.getProperty("java.class.path")));
            if (recorder == Recorder.RINGMARK_IN_PROCESS) {
                command.add("-Dringmark.output=" + output);
            }
            command.addAll(List.of(
                    PacedWriters.class.getName(), "" + threads, "" + eventsPerSecond, "" + SECONDS, pacing.name()));
            if (recorder == Recorder.JFR) {
                command.add(jfrFile.toString());
            }
            double seconds = Long.parseLong(outputOf(command).strip()) / 1e9;
            long emitted = (long) eventsPerSecond * SECONDS / threads * threads;
            long decoded = recorder == Recorder.JFR ? ReferenceEvent.Jfr.count(jfrFile) : decode(output, emitted);
            return new SustainedRun(emitted, decoded, seconds, sizeOf(scratch.path()));
        }
    }

    private static long decode(String trace, long emitted) throws IOException, InterruptedException {
        String stats = outputOf(tool("stats", "--format", "json", trace));
        long events = firstNumber(stats, "events");
        if (events + firstNumber(stats, "lost") != emitted) {
            throw new IllegalStateException("of " + emitted + " events some are not accounted for: " + stats);
        }
        return events;
    }

    static long firstNumber(String json, String key) {
        Matcher number = Pattern.compile("\"" + key + "\"\\s*:\\s*(\\d+)").matcher(json);
        if (!number.find()) {
            throw new IllegalStateException("no " + key + " in " + json);
        }
        return Long.parseLong(number.group(1));
    }

    private static long sizeOf(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private static List<String> tool(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(java(), "-XX:+UseSerialGC", "-cp", System.getProperty("bench.tools"), "dev.ringmark.cli.Main"));
        command.addAll(List.of(arguments));
        return command;
    }

    private static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static String outputOf(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + " ended with status " + process.exitValue());
        }
        return output;
    }
}
