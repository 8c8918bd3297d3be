import dev.ringmark.system.support.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Does a sample service's work three times, with pauses in which a test attaches and detaches. */
final class Rounds {
    private Rounds() {}

    /** The work returns its answers, once all that it started has ended. With {@code -Drounds=1} there is no pause. */
    static void run(Callable<Object> work) throws Exception {
        int rounds = Integer.getInteger("rounds", 3);
        for (int round = 1; round <= rounds; round++) {
            Program.report("round-" + round, String.valueOf(work.call()).replaceAll("\\R", " "));
            awaitRunningThreads();
            if (round < rounds) {
                Program.pause("round-" + round);
            }
        }
        System.exit(0);
    }

    /** A span ends after its work has shown, so each thread that has or wants a CPU may still owe an event. */
    private static void awaitRunningThreads() throws IOException, InterruptedException {
        Path self = Path.of("/proc/thread-self").toRealPath();
        for (File thread : self.getParent().toFile().listFiles()) {
            while (!thread.toPath().equals(self) && isRunning(thread.toPath())) {
                Thread.sleep(1);
            }
        }
    }

    private static boolean isRunning(Path thread) {
        try {
            return Files.readAllLines(thread.resolve("status")).contains("State:\tR (running)");
        } catch (IOException ended) {
            return false;
        }
    }
}
