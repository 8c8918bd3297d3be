package dev.ringmark.rundir;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files are laid out as the kernel's documentation of each version of control groups gives them. */
class MemoryLimitsTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path root;

    @Test
    void theMachinesFreeMemoryIsALimit() throws IOException {
        write("proc/meminfo", "MemTotal:  900000 kB\nMemFree:  1 kB\nMemAvailable:   20480 kB\n");

        assertFitsExactly(20, "free on this machine");
    }

    @Test
    void soIsThatOfAnyEnclosingGroupLessWhatItUsesBesidesCaches() throws IOException {
        write("proc/self/cgroup", "0::/pod/app\n");
        write("sys/fs/cgroup/pod/app/memory.max", "max\n");
        write("sys/fs/cgroup/pod/memory.max", 100 * MIB + "\n");
        write("sys/fs/cgroup/pod/memory.current", 90 * MIB + "\n");
        write("sys/fs/cgroup/pod/memory.stat", "anon 1\ninactive_file " + 4 * MIB + "\nactive_file " + 2 * MIB + "\n");

        assertFitsExactly(16, "control group's limit of 100 MiB");
    }

    @Test
    void aContainerOfTheFirstVersionSeesItsGroupAtTheTop() throws IOException {
        write("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 64 * MIB + "\n");
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", 40 * MIB + "\n");

        assertFitsExactly(24, "control group's limit of 64 MiB");
    }

    private void assertFitsExactly(long mebibytes, String where) {
        MemoryLimits limits = new MemoryLimits(root);
        assertThatCode(() -> limits.check(mebibytes * MIB)).doesNotThrowAnyException();
        assertThatThrownBy(() -> limits.check((mebibytes + 1) * MIB))
                .hasMessageContainingAll((mebibytes + 1) + " MiB of memory needed, " + mebibytes + " MiB free", where);
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }
}
