package dev.ringmark.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A JVM that is process 1 of its own namespaces. Its root is read-only, and has the JDK, the system's libraries and the
 * test's classes, but no shell and no tool of Ringmark's. It pauses in {@code /work}, which is the sandbox's {@code work}.
 */
final class Container {
    /** One that has no name on the host. */
    static final int USER = 54_321;

    private static final String ROOT = """
            set -e
            mount -t tmpfs -o mode=755 tmpfs "$ROOT"
            cd "$ROOT"
            bind() { mkdir -p "./$2"; mount --bind "$1" "./$2"; }
            for shared in /lib /lib64 /usr/lib /etc "$JAVA_HOME"; do
                if [ -d "$shared" ]; then bind "$shared" "$shared"; fi
            done
            bind "$CLASSES" classes
            bind "$SERVICE_JARS" jars
            bind "$WORK" work
            mkdir -p proc tmp dev/shm
            for writable in $WRITABLE; do mount -t tmpfs -o mode=1777,noexec tmpfs "./$writable"; done
            mount -o remount,ro,bind .
            """;

    private final Sandbox sandbox;
    private final Child child;
    private final long pid;

    enum Kind {
        /** Its user is {@link #USER}, inside and outside. */
        OTHER_USER("mount --move . /; exec unshare -pf --mount-proc -R . -S " + USER + " -G " + USER + " \"$@\""),
        /** Its root is the host's. */
        ROOT_USER("mount --move . /; exec unshare -pf --mount-proc -R . \"$@\""),
        /** Its root is {@link #USER} on the host, and it gets its root directory by {@code chroot}. */
        USER_NAMESPACE("exec setpriv --reuid " + USER + " --regid " + USER
                + " --clear-groups unshare -rpf --mount-proc -R . \"$@\""),
        /** Its root is the host's, without capabilities there. */
        OWN_USER_NAMESPACE("exec unshare -rpf --mount-proc -R . \"$@\"");

        private final String start;

        Kind(String start) {
            this.start = start;
        }
    }

    private Container(Sandbox sandbox, Child child, long pid) {
        this.sandbox = sandbox;
        this.child = child;
        this.pid = pid;
    }

    /** Returns once the program is in its pause {@code work/ready}. Skips the test without the privilege. */
    static Container start(Sandbox sandbox, Kind kind, String writable, Object... javaArguments)
            throws IOException, InterruptedException {
        Needs.program("unshare");
        Needs.program("setpriv");
        Exit trial = command(sandbox, kind, writable, "-version").run();
        assumeTrue(trial.status() == 0, "cannot make such a container: " + trial.errors());
        Child child = command(sandbox, kind, writable, javaArguments).start();
        child.awaitPause("work/ready");
        return new Container(sandbox, child, jvmIn(child));
    }

    /** The id by which the host knows the JVM that this is or has started. */
    static long jvmIn(Child child) {
        ProcessHandle first = ProcessHandle.of(child.pid()).orElseThrow();
        return first.descendants()
                .filter(process -> process.children().findAny().isEmpty())
                .findFirst()
                .orElse(first)
                .pid();
    }

    private static Command command(Sandbox sandbox, Kind kind, String writable, Object... javaArguments)
            throws IOException {
        Path work = Files.createDirectories(sandbox.directory().resolve("work"));
        Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
        return sandbox.command(javaArguments)
                .under(Product.java(), "-XX:TieredStopAtLevel=1", "-cp", "/classes:/jars/*")
                .inScript(ROOT + kind.start)
                .under("unshare", "--mount")
                .env("ROOT", Files.createDirectories(sandbox.directory().resolve("root")))
                .env("CLASSES", Product.TEST_CLASSES)
                .env("SERVICE_JARS", Product.LIB.resolve("service"))
                .env("WORK", work)
                .env("WRITABLE", writable)
                .env("RINGMARK_DIR", "");
    }

    /** As the host sees it. */
    long pid() {
        return pid;
    }

    /** One of its files, for the host. */
    Path file(String relative) {
        return Path.of("/proc/" + pid + "/root").resolve(relative);
    }

    /** Ends the pause {@code work/ready}. */
    Child resume() throws IOException {
        Files.delete(sandbox.directory().resolve("work/ready.paused"));
        return child;
    }
}
