package dev.ringmark.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What it costs to operate recordings: switching them, leaving them idle, and draining many services. */
final class Operations {
    static final int IDLE_SERVICES = 50;
    static final int BUSY_SERVICES = 20;
    static final int BUSY_RATE = 250_000;

    private static final long SETTLING_SECONDS = 10;
    private static final long IDLE_SECONDS = 20;

    /** Longer than Linux leaves a page dirty before it writes it back. */
    private static final String WRITE_BACK_SECONDS = "45";

    private Operations() {}

    /** A loaded service's figures around {@code record --pid}, by label. */
    static Map<String, Double> switching() throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            Process service = deployment.java(LoadedService.class.getName(), "60");
            service.inputReader().readLine();
            TimeUnit.SECONDS.sleep(3);
            deployment.run(
                    "record",
                    "--pid",
                    "" + service.pid(),
                    "--duration",
                    "3s",
                    "-o",
                    deployment.output().toString());
            return figuresOf(service);
        }
    }

    /** The same service's while it records itself. */
    static Map<String, Double> recordingWithRings(boolean onDisk) throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(onDisk)) {
            return figuresOf(deployment.java(
                    "-Dringmark.output=" + deployment.output(), LoadedService.class.getName(), WRITE_BACK_SECONDS));
        }
    }

    static Map<String, Double> idle() throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            List<Process> services = new ArrayList<>();
            for (int i = 0; i < IDLE_SERVICES; i++) {
                services.add(deployment.java("-Xmx32m", "-XX:+UseSerialGC", IdleService.class.getName()));
                services.get(i).inputReader().readLine();
            }
            Map<String, Double> figures = new LinkedHashMap<>();
            figures.put("control thread, % of a core", percentOfCore(services, "ringmark-contro"));
            Process daemon = deployment.startDaemon();
            deployment.run("start", "idle", "-o", deployment.output().toString());
            figures.put("daemon, % of a core", percentOfCore(List.of(daemon), ""));
            figures.put("daemon, resident MiB", residentKib(daemon) / 1024.0);
            try (Stream<Path> traces = Files.list(deployment.output())) {
                figures.put("services recorded", (double) traces.count());
            }
            return figures;
        }
    }

    static Map<String, Double> manyServices() throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            deployment.startDaemon();
            deployment.run("start", "many", "-o", deployment.output().toString());
            List<Process> services = new ArrayList<>();
            for (int i = 0; i < BUSY_SERVICES; i++) {
                services.add(deployment.java(
                        "-Xmx32m",
                        PacedWriters.class.getName(),
                        "1",
                        "" + BUSY_RATE,
                        "" + SustainedRun.SECONDS,
                        "SLEEPING"));
            }
            double slowestSeconds = 0;
            for (Process service : services) {
                slowestSeconds = Math.max(
                        slowestSeconds,
                        PacedWriters.Timing.in(Deployment.outputOf(service)).seconds());
            }
            deployment.run("stop", "many");
            String stats = deployment.run(
                    "stats", "--format", "json", deployment.output().toString());
            long emitted = (long) BUSY_SERVICES * BUSY_RATE * SustainedRun.SECONDS;
            Map<String, Double> figures = new LinkedHashMap<>();
            figures.put("events missing", (double) (emitted - SustainedRun.firstNumber(stats, "events")));
            figures.put("slowest service, s", slowestSeconds);
            return figures;
        }
    }

    private static Map<String, Double> figuresOf(Process service) throws IOException, InterruptedException {
        Map<String, Double> figures = new LinkedHashMap<>();
        Deployment.outputOf(service)
                .lines()
                .map(line -> line.split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> figures.put(parts[0], Double.valueOf(parts[1])));
        return figures;
    }

    /** The mean over the processes, of their threads whose names start so. */
    private static double percentOfCore(List<Process> processes, String threads)
            throws IOException, InterruptedException {
        TimeUnit.SECONDS.sleep(SETTLING_SECONDS);
        long startNs = System.nanoTime();
        long beforeNs = cpuNs(processes, threads);
        TimeUnit.SECONDS.sleep(IDLE_SECONDS);
        double elapsedNs = (double) (System.nanoTime() - startNs);
        return 100 * (double) (cpuNs(processes, threads) - beforeNs) / elapsedNs / processes.size();
    }

    private static long cpuNs(List<Process> processes, String threads) throws IOException {
        long totalNs = 0;
        for (Process process : processes) {
            try (Stream<Path> tasks = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
                for (Path task : tasks.toList()) {
                    if (Files.readString(task.resolve("comm")).startsWith(threads)) {
                        totalNs += Long.parseLong(
                                Files.readString(task.resolve("schedstat")).split(" ", 2)[0]);
                    }
                }
            }
        }
        if (totalNs == 0) {
            throw new IOException("no thread named " + threads + " has used any time");
        }
        return totalNs;
    }

    private static double residentKib(Process process) throws IOException {
        Matcher resident = Pattern.compile("VmRSS:\\s*(\\d+)")
                .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        if (!resident.find()) {
            throw new IOException("process " + process.pid() + " has ended");
        }
        return Double.parseDouble(resident.group(1));
    }

    /** Defines a marker and does nothing until its input ends. */
    public static final class IdleService {
        private IdleService() {}

        public static void main(String[] args) throws IOException {
            System.out.println(ReferenceEvent.Ringmark.ORDER);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
