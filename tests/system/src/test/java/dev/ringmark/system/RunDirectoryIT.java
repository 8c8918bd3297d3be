package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A run directory that is unsafe, read-only or short of room. */
class RunDirectoryIT {
    private static final int NOBODY = 65534;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aLinkIsRefused() throws Exception {
        Path target = Files.createDirectory(sandbox.directory().resolve("target"));
        Files.createSymbolicLink(sandbox.runDirectory(), target);

        assertRefused(sandbox.runDirectory(), "is a symbolic link");
    }

    @Test
    void anotherUsersDirectoryIsRefused() throws Exception {
        Files.createDirectory(sandbox.runDirectory());
        Exit chown = sandbox.command("chown", NOBODY, sandbox.runDirectory()).run();
        assumeTrue(chown.status() == 0, "cannot give a directory away: " + chown.errors());

        assertRefused(sandbox.runDirectory(), "belongs to another user");
    }

    @Test
    void aDirectoryThatAnyoneCanWriteIsRefused() throws Exception {
        Files.createDirectory(sandbox.runDirectory());
        Files.setPosixFilePermissions(sandbox.runDirectory(), PosixFilePermissions.fromString("rwxrwxrwx"));

        assertRefused(sandbox.runDirectory(), "can be written by any user");
    }

    @Test
    void aReadOnlyFileSystemIsRefused() throws Exception {
        assertRefused(Tmpfs.mount(sandbox, "ro").resolve("run"), "Read-only file system");
    }

    @Test
    void tooLittleSharedMemoryGivesBytesNeededAndFree() throws Exception {
        Path run = Tmpfs.mount(sandbox, "size=4m").resolve("run");

        Exit alone = sandbox.java(Areas.class)
                .recordingItself()
                .env("RINGMARK_DIR", run)
                .run()
                .assertStatus(0);
        Exit launched =
                sandbox.java(Areas.class).recorded().env("RINGMARK_DIR", run).run();

        String figures = "32(\\.\\d)? MiB needed, 4 MiB free";
        assertThat(alone.onlyMessage()).containsPattern(figures);
        assertThat(alone.reported("enabled")).isEmpty();
        assertThat(launched.messages())
                .filteredOn(Pattern.compile(figures).asPredicate())
                .hasSize(1);
        assertThat(launched.reported("enabled")).isEmpty();
        assertThat(FileTrees.leftovers(run)).isEmpty();
    }

    @Test
    void whenItFillsLaterOnlyNewMarkersAreLostAndOnlyUntilThereIsRoom() throws Exception {
        Tmpfs memory = Tmpfs.mount(sandbox, "size=4m");
        Child record = sandbox.java(LateDefinition.class)
                .recorded("--buffer-size", "2m")
                .env("RINGMARK_DIR", memory.resolve("run"))
                .start();
        Child.Pause started = record.awaitPause("started");
        memory.fill();
        started.resume();
        Child.Pause full = record.awaitPause("full");
        memory.makeRoom();
        full.resume();
        Child.Pause retrying = record.awaitPause("retrying");
        sandbox.awaitEventsOnDisk(events -> events > LateDefinition.OLD_EVENTS);
        retrying.resume();
        Exit exit = record.awaitExit().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("cannot declare test:late");
        Trace trace = sandbox.read();
        assertThat(trace.named("test:count")).hasSize(LateDefinition.OLD_EVENTS);
        assertThat(trace.losses()).containsOnlyKeys("undeclared");
        long lost = trace.totals().lost();
        assertThat(lost).isGreaterThanOrEqualTo(LateDefinition.CALLS_WHILE_FULL);
        assertThat(trace.named("test:late").size() + lost).isEqualTo(exit.number("calls"));
        Trace.assertCountsUp(trace.named("test:late"), lost);
    }

    /** The service runs on with its markers off, the command fails, and neither writes there. */
    private void assertRefused(Path run, String reason) throws Exception {
        Exit service = sandbox.java(Areas.class)
                .recordingItself()
                .env("RINGMARK_DIR", run)
                .run();
        Exit command =
                sandbox.java(Areas.class).recorded().env("RINGMARK_DIR", run).run();

        assertThat(service.assertStatus(0).onlyMessage()).contains(run.toString(), reason, "RINGMARK_DIR");
        assertThat(service.reported("enabled")).isEmpty();
        assertThat(command.assertStatus(1).onlyMessage()).contains(run.toString(), reason, "RINGMARK_DIR");
        // Through the dot, to look behind a link.
        assertThat(FileTrees.all(run.resolve("."))).hasSizeLessThanOrEqualTo(1);
        assertThat(FileTrees.files(sandbox.output())).isEmpty();
    }

    static final class LateDefinition {
        /** Enough to reach pages of the rings that nothing touched before the memory ran out. */
        static final int OLD_EVENTS = 20_000;

        static final int CALLS_WHILE_FULL = 10;

        public static void main(String[] args) throws Exception {
            Counting.COUNT.mark(0);
            Program.pause("started");
            for (int n = 1; n < OLD_EVENTS; n++) {
                Counting.COUNT.mark(n);
            }
            // A declaration too long for what is left of the catalog's last page.
            Marker late = Marker.define("test:late", "n %d " + "-".repeat(4090));
            AtomicLong calls = new AtomicLong();
            while (calls.get() < CALLS_WHILE_FULL) {
                late.mark(calls.getAndIncrement());
            }
            Program.pause("full");

            AtomicBoolean done = new AtomicBoolean();
            List<Thread> writers = Program.startWriters(1, writer -> {
                while (!done.get()) {
                    late.mark(calls.getAndIncrement());
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
                }
            });
            Program.pause("retrying");
            done.set(true);
            Program.join(writers);
            Program.report("calls", calls);
        }
    }
}
