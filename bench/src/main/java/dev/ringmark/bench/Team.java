package dev.ringmark.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Contenders' processes that are alive together and take turns, so that a noisy second hits them alike. */
final class Team implements AutoCloseable {
    private final Deployment deployment = new Deployment(false);
    private final Map<Contender, Process> workers = new EnumMap<>(Contender.class);

    private Team() throws IOException {}

    static Team start(List<Contender> contenders) throws IOException {
        Team team = new Team();
        try {
            for (Contender contender : contenders) {
                team.add(contender);
            }
            return team;
        } catch (IOException | RuntimeException e) {
            team.close();
            throw e;
        }
    }

    /** See {@link Worker}. */
    long ask(Contender contender, String command, Number number) throws IOException {
        Process worker = Objects.requireNonNull(workers.get(contender));
        worker.getOutputStream().write((command + " " + number + "\n").getBytes(StandardCharsets.UTF_8));
        worker.getOutputStream().flush();
        return answerOf(contender, worker);
    }

    /** Throws unless each has recorded everything. */
    void finish() throws IOException, InterruptedException {
        for (Process worker : workers.values()) {
            worker.getOutputStream().close();
        }
        for (Process worker : workers.values()) {
            Deployment.outputOf(worker);
        }
    }

    /** The end of its input lets LTTng's script stop the daemon that it started. */
    @Override
    public void close() throws IOException {
        try (deployment) {
            Process lttng = workers.get(Contender.LTTNG);
            if (lttng != null) {
                lttng.getOutputStream().close();
                lttng.waitFor(1, TimeUnit.MINUTES);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void add(Contender contender) throws IOException {
        String output = Files.createDirectories(deployment.output().resolve(contender.name()))
                .toString();
        Process worker = contender == Contender.LTTNG
                ? deployment.program(
                        Path.of(System.getProperty("bench.launcher"))
                                .resolveSibling("bench/lttng/worker")
                                .toString(),
                        output)
                : deployment.java(
                        // As in a service that has run for a while, whatever allocates finds the heap's pages there.
                        "-Xms512m",
                        "-Xmx512m",
                        "-XX:+AlwaysPreTouch",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dsun.misc.unsafe.memory.access=allow",
                        "-Dbench.launcher=" + System.getProperty("bench.launcher"),
                        "-XX:+EnableDynamicAgentLoading",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline," + Worker.class.getName() + "::chunk*",
                        "-XX:CompileCommand=dontinline," + SpacedCalls.class.getName() + "::chunk*",
                        Worker.class.getName(),
                        contender.name(),
                        output);
        workers.put(contender, worker);
        answerOf(contender, worker);
    }

    /** Passes on what else it says. */
    private static long answerOf(Contender contender, Process worker) throws IOException {
        for (String line = worker.inputReader().readLine();
                line != null;
                line = worker.inputReader().readLine()) {
            if (line.matches("\\d+")) {
                return Long.parseLong(line);
            }
            System.err.println(contender + ": " + line);
        }
        throw new IOException("the process of " + contender + " has ended");
    }
}
