package dev.ringmark.rundir;

import dev.ringmark.format.ClockUse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the check of the CPU's counter found, kept so that one service makes it for all until the host restarts. */
public final class CounterVerdict {
    private static final int MAX_BYTES = 256;

    private final Path file;

    public CounterVerdict(RunDirectory run) {
        file = run.path().resolve("counter");
    }

    /** {@link ClockUse#UNCHECKED} if there is none from this boot. */
    public ClockUse read() {
        try {
            String text = PrivateFiles.readText(file, MAX_BYTES);
            for (ClockUse verdict : List.of(ClockUse.COUNTER_CHECKED, ClockUse.OUT_OF_ORDER)) {
                if (Platform.bootId() != null && text.equals(textOf(verdict))) {
                    return verdict;
                }
            }
        } catch (IOException none) {
            // Then the check is made.
        }
        return ClockUse.UNCHECKED;
    }

    /** The right to check and {@link #save}, or null while another has it. */
    public FileLocks.@Nullable Held claim() throws IOException {
        return FileLocks.hold(file.resolveSibling("counter-check"), 0);
    }

    /** A check that could not be finished says nothing about the host. */
    public void save(ClockUse verdict) throws IOException {
        if (verdict == ClockUse.COUNTER_CHECKED || verdict == ClockUse.OUT_OF_ORDER) {
            PrivateFiles.replace(file, textOf(verdict));
        }
    }

    private static String textOf(ClockUse verdict) {
        return Platform.bootId() + (verdict.isCounter() ? " ordered\n" : " reversed\n");
    }
}
