package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.CharBuffer;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real stack overflows at every depth inside {@code mark}. */
class StackOverflowIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Each way of running has other frames, and so other places to overflow in. */
    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-Xbatch"})
    void aCallThatReturnedIsWrittenOrCountedAndOneThatThrewIsNeither(String mode) throws Exception {
        Exit exit = sandbox.java(Diver.class).jvm(mode).recorded().run().assertClean();

        String outcomes = exit.reported("outcomes");
        long returned =
                outcomes.chars().filter(outcome -> outcome == Diver.RETURNED).count();
        assertThat(returned).as("the calls that returned").isBetween(1L, outcomes.length() - 1L);
        Trace trace = sandbox.read();
        assertThat(trace.named("test:count"))
                .as("events of the thread that came after")
                .hasSize(Diver.CALLS_AFTER);
        List<Event> deep = trace.named("test:deep");
        assertThat(deep)
                .allMatch(event -> outcomes.charAt((int) event.number("n")) == Diver.RETURNED
                        && Diver.TEXT.equals(event.fields().get("text")));
        assertThat(deep.stream().mapToLong(event -> event.number("n")).toArray())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(trace.losses().keySet()).isSubsetOf("writer_failed");
        assertThat(deep.size() + trace.totals().lost())
                .as("written, and %s", trace.losses())
                .isEqualTo(returned);
    }

    /** Recurses until the stack is full, then marks from each frame on the way back. */
    static final class Diver {
        static final char RETURNED = 'r';
        static final char THREW = 't';
        static final String TEXT = "größe, and enough text to change packets often: 0123456789 0123456789";
        static final int CALLS_AFTER = 1000;

        private static final Marker DEEP = Marker.define("test:deep", "n %d text %s");
        private static final Object CONVERTED = CharBuffer.wrap(TEXT);
        private static final int DIVES = 60;
        private static final int CALLS_A_DIVE = 250;
        private static final char[] OUTCOMES = new char[DIVES * CALLS_A_DIVE];

        private static int calls;
        private static int lastCall;

        public static void main(String[] args) throws InterruptedException {
            Thread diver = new Thread(null, Diver::diveRepeatedly, "diver", 256 << 10);
            diver.start();
            diver.join();
            for (int n = 0; n < CALLS_AFTER; n++) {
                Counting.COUNT.mark(n);
            }
            Program.report("outcomes", new String(OUTCOMES, 0, calls));
        }

        private static void diveRepeatedly() {
            for (int i = 0; i < DIVES; i++) {
                lastCall = calls + CALLS_A_DIVE;
                shiftAndDive(i % 15, i, i % 2 == 0 ? TEXT : CONVERTED);
            }
        }

        /** Frames of another size, so that dives meet the end of the stack at different offsets. */
        private static long shiftAndDive(int frames, long padding, Object text) {
            if (frames > 0) {
                return shiftAndDive(frames - 1, padding + 1, text) + padding;
            }
            dive(text);
            return padding;
        }

        /** Keeps its accounts without a call, which could overflow too. */
        @SuppressWarnings("InfiniteRecursion")
        private static void dive(Object text) {
            try {
                dive(text);
            } catch (StackOverflowError bottom) {
                // The way back starts here.
            }
            if (calls < lastCall) {
                int n = calls++;
                try {
                    DEEP.mark(n, text);
                    OUTCOMES[n] = RETURNED;
                } catch (StackOverflowError e) {
                    OUTCOMES[n] = THREW;
                }
            }
        }
    }
}
