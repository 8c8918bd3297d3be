package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small file system in a mount namespace of its own, which goes away with the sandbox's process that holds it. */
public final class Tmpfs {
    private final Path root;

    private Tmpfs(Path root) {
        this.root = root;
    }

    /** Skips the test where namespaces are not allowed. */
    public static Tmpfs mount(Sandbox sandbox, String options) throws IOException, InterruptedException {
        Needs.program("unshare");
        Path mountPoint = Files.createTempDirectory(sandbox.directory(), "tmpfs");
        Path ready = Path.of(mountPoint + ".ready");
        Child holder = sandbox.command("mode=700," + options, mountPoint, ready)
                .inScript("mount -t tmpfs -o \"$1\" tmpfs \"$2\" && cd \"$2\" && : >\"$3\" && exec cat")
                .under("unshare", "--map-root-user", "--mount")
                .start();
        Patience.await("the mount").until(() -> Files.exists(ready) || !holder.isAlive());
        if (!holder.isAlive()) {
            assumeTrue(
                    false, "cannot mount a private tmpfs: " + holder.awaitExit().errors());
        }
        // The holder's working directory is the way in for processes outside its namespace.
        return new Tmpfs(Path.of("/proc/" + holder.pid() + "/cwd"));
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    /** Takes all the room that is left. */
    public void fill() throws IOException {
        Files.write(resolve("ballast"), new byte[Math.toIntExact(freeBytes())]);
        assertThat(freeBytes()).isZero();
    }

    public void makeRoom() throws IOException {
        Files.delete(resolve("ballast"));
    }

    private long freeBytes() {
        return root.toFile().getUsableSpace();
    }
}
