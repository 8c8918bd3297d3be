import dev.ringmark.system.support.Program;
import java.util.concurrent.Callable;

/** Does a sample service's work three times, with pauses in which a test attaches and detaches. */
final class Rounds {
    private Rounds() {}

    /** The work returns its answers, once all that it started has ended. With {@code -Drounds=1} there is no pause. */
    static void run(Callable<Object> work) throws Exception {
        int rounds = Integer.getInteger("rounds", 3);
        for (int round = 1; round <= rounds; round++) {
            Program.report("round-" + round, String.valueOf(work.call()).replaceAll("\\R", " "));
            if (round < rounds) {
                Program.pause("round-" + round);
            }
        }
        System.exit(0);
    }
}
