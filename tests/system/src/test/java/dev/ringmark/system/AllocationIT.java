package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code mark} allocates nothing for any mix of up to four primitives and strings. */
class AllocationIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void noMixAllocatesOffOrOn() throws Exception {
        Path classes = MixSource.compileTo(sandbox.directory().resolve("mixes"));

        Exit exit = sandbox.java(Meter.class, classes, sandbox.output()).run().assertSilent();

        assertThat(exit.number("mixes")).isEqualTo(1 + 5 + 25 + 125 + 625);
        assertThat(exit.reported("off")).as("the mixes that allocate while off").isEqualTo("{}");
        assertThat(exit.reported("on")).as("the mixes that allocate while on").isEqualTo("{}");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(exit.number("calls")));
    }

    static final class Meter {
        private static final int CALLS_A_ROUND = 50;

        /** By then each call site is linked, and each mix is hot enough to be compiled. */
        private static final int WARM_UP_ROUNDS = 5;

        /** One-off work of the JVM spoils a round now and then; an allocation in every call spoils them all. */
        private static final int MAX_ROUNDS = 5;

        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        private static long calls;

        public static void main(String[] args) throws Exception {
            List<IntConsumer> mixes = MixSource.load(Path.of(args[0]));
            Program.report("mixes", mixes.size());
            Program.report("off", allocating(mixes));
            calls = 0;
            Recording recording = Recording.start(Path.of(args[1]));
            try (recording) {
                Program.report("on", allocating(mixes));
            }
            Program.report("calls", calls);
        }

        /** The bytes that a call takes, for each mix that had no round without allocating. */
        private static Map<String, Double> allocating(List<IntConsumer> mixes) {
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                mixes.forEach(Meter::bytesOfRound);
            }
            Map<String, Double> allocating = new TreeMap<>();
            for (IntConsumer mix : mixes) {
                long bytes = bytesOfRound(mix);
                for (int round = 1; round < MAX_ROUNDS && bytes > 0; round++) {
                    bytes = bytesOfRound(mix);
                }
                if (bytes > 0) {
                    allocating.put(mix.toString(), (double) bytes / CALLS_A_ROUND);
                }
            }
            return allocating;
        }

        private static long bytesOfRound(IntConsumer mix) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS_A_ROUND; i++) {
                // Beyond the small integers whose boxes are cached.
                mix.accept(1000 + i);
            }
            calls += CALLS_A_ROUND;
            return THREADS.getCurrentThreadAllocatedBytes() - before;
        }
    }
}
