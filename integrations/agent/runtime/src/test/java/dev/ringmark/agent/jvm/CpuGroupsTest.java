package dev.ringmark.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuGroupsTest {
    @TempDir
    Path root;

    @Test
    void inVersionTwoAQuotaAboveItsOwnGroupCounts() throws IOException {
        Path pod = Files.createDirectories(root.resolve("c groups/pod/app")).getParent();
        Files.writeString(pod.resolve("app/cpu.stat"), "usage_usec 5\nthrottled_usec 0\n");
        Files.writeString(pod.resolve("cpu.stat"), "usage_usec 5\nthrottled_usec 100\n");
        CpuGroups groups =
                groups("0::/pod/app\n", "1 2 0:3 / " + root + "/c\\040groups rw shared:4 - cgroup2 cgroup2 rw\n");

        Files.writeString(pod.resolve("cpu.stat"), "usage_usec 9\nthrottled_usec 350\n");

        assertThat(groups.newlyThrottledNs()).isEqualTo(250_000);
        assertThat(groups.newlyThrottledNs()).isZero();
    }

    @Test
    void inVersionOneAContainerSeesItsGroupAtTheMountPoint() throws IOException {
        Path stat =
                Files.writeString(Files.createDirectory(root.resolve("cpu")).resolve("cpu.stat"), "throttled_time 7\n");
        CpuGroups groups = groups(
                "3:cpuset:/other\n2:cpu,cpuacct:/docker/1f\n",
                "1 2 0:3 /docker/1f " + root + "/cpu rw - cgroup cgroup rw,cpu,cpuacct\n");

        Files.writeString(stat, "throttled_time 19\n");
        assertThat(groups.newlyThrottledNs()).isEqualTo(12);
        Files.delete(stat);
        assertThat(groups.newlyThrottledNs()).isZero();
    }

    @Test
    void anotherSystemHasNone() {
        assertThat(CpuGroups.of(root).isEmpty()).isTrue();
    }

    private CpuGroups groups(String memberships, String mounts) throws IOException {
        Files.writeString(root.resolve("cgroup"), memberships);
        Files.writeString(root.resolve("mountinfo"), mounts);
        return CpuGroups.of(root);
    }
}
