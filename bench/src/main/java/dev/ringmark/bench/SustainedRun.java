package dev.ringmark.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs {@link PacedWriters} as a process of its own, and counts what is on disk by decoding it.
 *
 * @param bytes the size of every file that the recorder left
 * @param consumerCpuNs of all threads of {@code record}, and meaningless without it
 * @param decodingSeconds how long the process or method that counted the events took
 */
record SustainedRun(
        long emitted,
        long decoded,
        double seconds,
        long bytes,
        long consumerCpuNs,
        double filesPerChunk,
        double decodingSeconds) {
    static final int SECONDS = 10;

    enum Recorder {
        RINGMARK_RECORD,
        RINGMARK_IN_PROCESS,
        JFR
    }

    static SustainedRun measure(
            Recorder recorder, int threads, int eventsPerSecond, PacedWriters.Pacing pacing, String... options)
            throws IOException, InterruptedException {
        // So that the disk is not still busy with an earlier run's files.
        outputOf(List.of("sync"));
        try (Scratch scratch = Scratch.create()) {
            String output = scratch.path().toString();
            Path jfrFile = scratch.path().resolve("events.jfr");
            List<String> command = new ArrayList<>();
            if (recorder == Recorder.RINGMARK_RECORD) {
                command.addAll(tool("record", "-o", output));
                command.addAll(List.of(options));
                command.add("--");
            }
            command.addAll(List.of(java(), "-cp", System.getProperty("java.class.path")));
            if (recorder == Recorder.RINGMARK_IN_PROCESS) {
                command.add("-Dringmark.output=" + output);
            }
            command.addAll(List.of(
                    PacedWriters.class.getName(), "" + threads, "" + eventsPerSecond, "" + SECONDS, pacing.name()));
            if (recorder == Recorder.JFR) {
                command.add(jfrFile.toString());
            }
            PacedWriters.Timing timing = PacedWriters.Timing.in(outputOf(command));
            long emitted = (long) eventsPerSecond * SECONDS / threads * threads;
            if (recorder != Recorder.JFR) {
                // Brings what direct I/O wrote into the page cache.
                decode(output, emitted);
            }
            long decodingFromNs = System.nanoTime();
            long decoded = recorder == Recorder.JFR ? ReferenceEvent.Jfr.count(jfrFile) : decode(output, emitted);
            double decodingSeconds = (double) (System.nanoTime() - decodingFromNs) / 1e9;
            return new SustainedRun(
                    emitted,
                    decoded,
                    timing.seconds(),
                    sizeOf(scratch.path()),
                    timing.parentCpuNs(),
                    filesPerChunk(scratch.path()),
                    decodingSeconds);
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

    /** The mean number of event streams. */
    static double filesPerChunk(Path output) throws IOException {
        try (Stream<Path> files = Files.walk(output)) {
            return files
                    .filter(file -> file.getFileName().toString().startsWith("ring-"))
                    .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()))
                    .values()
                    .stream()
                    .collect(Collectors.averagingLong(count -> count));
        }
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
                List.of("env", "JAVA_HOME=" + System.getProperty("java.home"), System.getProperty("bench.launcher")));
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
