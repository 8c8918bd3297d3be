package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What {@code --kernel sched} takes for a service with many threads, and whether the trace accounts for every switch
 * that the kernel itself has counted. The service is suspended while the counts are read.
 */
final class SchedulerFigures {
    static final int THREADS = 2000;
    static final int RATE = Integer.getInteger("bench.sched.rate", 200_000);

    private static final int SECONDS = Integer.getInteger("bench.sched.seconds", 10);

    /** The consumer puts its events on disk once a second. */
    private static final int SETTLE_SECONDS = 3;

    enum Consumer {
        NONE,
        RUNNING,
        SUSPENDED_FOR_HALF
    }

    private record Counts(long switches, long events, long lost, long serviceCpuNs, long daemonCpuNs) {}

    private final Deployment deployment;
    private final Process service;
    private final Process daemon;
    private final Consumer consumer;

    private SchedulerFigures(Deployment deployment, Consumer consumer) throws IOException {
        this.deployment = deployment;
        this.consumer = consumer;
        daemon = deployment.startDaemon();
        // With these options no thread starts or ends, which would be an event that is no switch.
        service = deployment.java(
                "-XX:+UseSerialGC",
                "-XX:-UseDynamicNumberOfCompilerThreads",
                "-Xss256k",
                SwitchingThreads.class.getName(),
                "" + THREADS,
                "" + RATE,
                "" + SECONDS);
    }

    static Map<String, Double> measure(Consumer consumer) throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            return new SchedulerFigures(deployment, consumer).run();
        }
    }

    private Map<String, Double> run() throws IOException, InterruptedException {
        awaitLine("ready");
        if (consumer != Consumer.NONE) {
            deployment.run("start", "sched", "-o", deployment.output().toString(), "--kernel", "sched");
        }
        Counts before = suspendAndCount();
        signal("CONT", service);
        long startNs = System.nanoTime();
        service.getOutputStream().write('\n');
        service.getOutputStream().flush();
        if (consumer == Consumer.SUSPENDED_FOR_HALF) {
            signal("STOP", daemon);
            TimeUnit.MILLISECONDS.sleep(SECONDS * 500L);
            signal("CONT", daemon);
        }
        awaitLine("done");
        double seconds = (double) (System.nanoTime() - startNs) / 1e9;
        Counts after = suspendAndCount();

        double switches = (double) (after.switches - before.switches);
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put("thousand switches a second", switches / seconds / 1e3);
        figures.put("service's CPU, ns a switch", (double) (after.serviceCpuNs - before.serviceCpuNs) / switches);
        if (consumer != Consumer.NONE) {
            double events = (double) (after.events - before.events);
            double lost = (double) (after.lost - before.lost);
            figures.put("daemon's CPU, ns a switch", (double) (after.daemonCpuNs - before.daemonCpuNs) / switches);
            figures.put("daemon's peak memory, MiB", (double) sum(status(proc(daemon)), "VmHWM:") / 1024);
            figures.put("daemon's descriptors", (double)
                    list(proc(daemon).resolve("fd")).size());
            figures.put("events", events);
            figures.put("lost", lost);
            figures.put("unaccounted for", 2 * switches - events - lost);
        }
        return figures;
    }

    private Counts suspendAndCount() throws IOException, InterruptedException {
        signal("STOP", service);
        TimeUnit.SECONDS.sleep(SETTLE_SECONDS);
        long switches = 0;
        for (Path thread : list(proc(service).resolve("task"))) {
            List<String> status = status(thread);
            switches += sum(status, "voluntary_ctxt_switches:") + sum(status, "nonvoluntary_ctxt_switches:");
        }
        long daemonCpuNs = cpuNs(daemon);
        if (consumer == Consumer.NONE) {
            return new Counts(switches, 0, 0, cpuNs(service), daemonCpuNs);
        }
        String stats = deployment.run(
                "stats",
                "--format",
                "json",
                "-e",
                "sched:switch",
                deployment.output().toString());
        return new Counts(
                switches,
                SustainedRun.firstNumber(stats, "events"),
                SustainedRun.firstNumber(stats, "lost"),
                cpuNs(service),
                daemonCpuNs);
    }

    private void awaitLine(String wanted) throws IOException {
        String line = service.inputReader().readLine();
        if (!wanted.equals(line)) {
            throw new IOException("the service said: " + line);
        }
    }

    private void signal(String name, Process process) throws IOException, InterruptedException {
        Deployment.outputOf(deployment.program("sh", "-c", "kill -s " + name + " " + process.pid()));
    }

    private static long cpuNs(Process process) {
        return process.info().totalCpuDuration().map(Duration::toNanos).orElseThrow();
    }

    private static Path proc(Process process) {
        return Path.of("/proc", Long.toString(process.pid()));
    }

    private static List<String> status(Path directory) throws IOException {
        return Files.readAllLines(directory.resolve("status"));
    }

    private static long sum(List<String> status, String key) {
        return status.stream()
                .filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
