package dev.ringmark.daemon.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ThreadTableTest {
    private final ThreadTable table =
            new ThreadTable(new TargetProcess((int) ProcessHandle.current().pid(), false));

    @Test
    void aThreadThatEndsDuringASweepIsNotDatedBeforeItsEnd() throws Exception {
        for (int round = 0; round < 300; round++) {
            CompletableFuture<Integer> id = new CompletableFuture<>();
            CompletableFuture<Void> known = new CompletableFuture<>();
            FutureTask<Long> lastAliveNs = new FutureTask<>(() -> {
                id.complete(Integer.valueOf(
                        Path.of("/proc/thread-self").toRealPath().getFileName().toString()));
                known.join();
                return KernelClock.nowNs();
            });
            new Thread(lastAliveNs).start();
            KernelThread thread = table.get(id.get());
            known.complete(null);

            while (thread.endedNs == KernelThread.NEVER) {
                table.sweep();
            }

            assertThat(thread.endedNs).as("round %d", round).isGreaterThanOrEqualTo(lastAliveNs.get());
            table.forget(thread);
        }
    }
}
