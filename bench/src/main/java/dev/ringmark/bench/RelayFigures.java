package dev.ringmark.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What sending to a relay on loopback costs, and how many senders one relay takes. It needs openssl. */
final class RelayFigures {

    private static final int SECONDS = 10;
    private static final int SERVICES = 25;
    private static final int RECORDINGS_EACH = 8;
    private static final int RATE_EACH = 5000;
    private static final int FLEET_SECONDS = 30;
    private static final Pattern READY = Pattern.compile("relay ready on (\\S+),");

    /** All but the first go through TLS. */
    enum Way {
        TO_DISK(10_000_000, ""),
        DEFAULTS(10_000_000, ""),
        LARGE_BUFFERS(10_000_000, "--buffer-size=256m --spool-size=256m"),
        SLOWER(2_000_000, ""),
        SLOWER_WITH_ZSTD(2_000_000, "--compress");

        final int rate;
        private final String options;

        Way(int rate, String options) {
            this.rate = rate;
            this.options = options;
        }
    }

    private record Running(Process process, String address) {}

    private RelayFigures() {}

    static Map<String, Double> oneSender(Way way) throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            Deployment.outputOf(deployment.program("sync"));
            boolean tls = way != Way.TO_DISK;
            Running relay = startRelay(deployment, tls);
            List<String> words = new ArrayList<>(List.of("record"));
            words.addAll(
                    way == Way.TO_DISK
                            ? List.of("-o", deployment.output().toString())
                            : List.of("--to", relay.address()));
            words.addAll(
                    tls
                            ? List.of(
                                    "--tls-ca",
                                    file(deployment, "relay.pem"),
                                    "--token-file",
                                    file(deployment, "token"))
                            : List.of());
            words.addAll(way.options.isEmpty() ? List.of() : List.of(way.options.split(" ", -1)));
            words.addAll(List.of(
                    "--",
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    PacedWriters.class.getName(),
                    "1",
                    "" + way.rate,
                    "" + SECONDS,
                    "SLEEPING"));
            long relayBeforeNs = cpuNs(relay.process());
            long loopbackBefore = loopbackBytes();
            long startNs = System.nanoTime();
            PacedWriters.Timing timing = PacedWriters.Timing.in(deployment.run(words.toArray(String[]::new)));
            Map<String, Double> figures = new LinkedHashMap<>();
            figures.put("seconds, the whole command", (double) (System.nanoTime() - startNs) / 1e9);
            long relayNs = cpuNs(relay.process()) - relayBeforeNs;
            long sentBytes = loopbackBytes() - loopbackBefore;
            double events = count(deployment, (long) way.rate * SECONDS, figures);
            figures.put("seconds, the writer", timing.seconds());
            figures.put("record's CPU, ns an event", (double) timing.parentCpuNs() / events);
            figures.put("relay's CPU, ns an event", (double) relayNs / events);
            figures.put("event streams a chunk", SustainedRun.filesPerChunk(deployment.output()));
            figures.put("bytes sent an event", (double) sentBytes / events);
            return figures;
        }
    }

    /** Each recording has its own spool, sender and TLS connection. They share a daemon, since 200 JVMs would not fit. */
    static Map<String, Double> manySenders() throws IOException, InterruptedException {
        try (Deployment deployment = new Deployment(false)) {
            Running relay = startRelay(deployment, true);
            StringBuilder config = new StringBuilder();
            for (int i = 0; i < SERVICES * RECORDINGS_EACH; i++) {
                config.append("[r" + i + "]\nservice = s" + i % SERVICES + "\nbuffer-size = 4m\nto = " + relay.address()
                        + "\ntls-ca = relay.pem\ntoken-file = token\ncompress = " + (i % 2 == 0) + "\n");
            }
            Files.writeString(Path.of(file(deployment, "daemon.conf")), config);
            Process daemon =
                    deployment.ringmark("daemon", "--config", file(deployment, "daemon.conf"), "--deadline", "2m");
            awaitLine(daemon, Pattern.compile("daemon (ready)"));
            List<Process> services = new ArrayList<>();
            for (int i = 0; i < SERVICES; i++) {
                services.add(deployment.java(
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Dringmark.service=s" + i,
                        PacedWriters.class.getName(),
                        "1",
                        "" + RATE_EACH,
                        "" + FLEET_SECONDS,
                        "SLEEPING"));
            }
            Map<String, Double> figures = new LinkedHashMap<>();
            Thread.sleep(FLEET_SECONDS * 1000L);
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            String pid = "" + relay.process().pid();
            figures.put("connections", (double) Deployment.outputOf(deployment.program(jcmd, pid, "Thread.print"))
                    .lines()
                    .filter(line -> line.contains("\"ringmark-receive\""))
                    .count());
            figures.put(
                    "live heap, MiB",
                    numberIn(
                                    Deployment.outputOf(deployment.program(jcmd, pid, "GC.class_histogram")),
                                    "Total +\\d+ +(\\d+)")
                            / (1 << 20));
            for (Process service : services) {
                Deployment.outputOf(service);
            }
            daemon.toHandle().destroy();
            daemon.waitFor();
            deployment.run("send");
            figures.put(
                    "peak resident, MiB",
                    numberIn(Files.readString(Path.of("/proc", pid, "status")), "VmHWM:\\s+(\\d+)") / 1024);
            figures.put("relay's CPU, s", (double) cpuNs(relay.process()) / 1e9);
            figures.put(
                    "million events",
                    count(deployment, (long) SERVICES * RECORDINGS_EACH * RATE_EACH * FLEET_SECONDS, figures) / 1e6);
            return figures;
        }
    }

    private static Running startRelay(Deployment deployment, boolean tls) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(
                "env",
                "JAVA_TOOL_OPTIONS=-Xmx512m",
                System.getProperty("bench.launcher"),
                "relay",
                "--listen",
                "0",
                "-o",
                deployment.output().toString()));
        if (tls) {
            String pem = file(deployment, "relay.pem");
            Deployment.outputOf(deployment.program(
                    "openssl",
                    "req",
                    "-x509",
                    "-newkey",
                    "rsa:2048",
                    "-nodes",
                    "-keyout",
                    pem,
                    "-out",
                    pem,
                    "-subj",
                    "/CN=localhost"));
            Files.writeString(
                    Path.of(file(deployment, "token")), UUID.randomUUID().toString());
            words.addAll(List.of("--tls-cert", pem, "--token-file", file(deployment, "token")));
        }
        Process relay = deployment.program(words.toArray(String[]::new));
        return new Running(relay, awaitLine(relay, READY));
    }

    /** Passes over the rest of its output from then on, so that it never waits for a reader. */
    private static String awaitLine(Process process, Pattern wanted) throws IOException {
        BufferedReader lines = process.inputReader();
        StringBuilder said = new StringBuilder();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Matcher found = wanted.matcher(line);
            if (found.find()) {
                Thread reader = new Thread(() -> {
                    try {
                        lines.transferTo(Writer.nullWriter());
                    } catch (IOException ended) {
                        // With the process.
                    }
                });
                reader.setDaemon(true);
                reader.start();
                return found.group(1);
            }
            said.append(line).append('\n');
        }
        throw new IOException("a process ended after saying: " + said);
    }

    /** Decodes what arrived, and notes what is lost. */
    private static double count(Deployment deployment, long emitted, Map<String, Double> figures)
            throws IOException, InterruptedException {
        String stats =
                deployment.run("stats", "--format", "json", deployment.output().toString());
        long events = SustainedRun.firstNumber(stats, "events");
        long lost = SustainedRun.firstNumber(stats, "lost");
        if (events + lost != emitted) {
            throw new IllegalStateException(
                    "of " + emitted + " events " + events + " arrived and " + lost + " are counted as lost");
        }
        figures.put("lost", (double) lost);
        return (double) events;
    }

    private static String file(Deployment deployment, String name) {
        return deployment.output().resolveSibling(name).toString();
    }

    private static long cpuNs(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static long loopbackBytes() throws IOException {
        return (long) numberIn(Files.readString(Path.of("/proc/net/dev")), "lo:\\s*(\\d+)");
    }

    private static double numberIn(String text, String pattern) {
        return Double.parseDouble(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
