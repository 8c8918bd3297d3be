package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ringmark's code for macOS and Windows, on Linux: {@code os.name} chooses it, and it then reads nothing of /proc. */
class LaptopIT {
    private static final String MACOS = "-Dos.name=Mac OS X";
    private static final String WINDOWS = "-Dos.name=Windows 11";

    /** A call that strace shows with a descriptor's file, or with a path. */
    private static final Pattern CALL =
            Pattern.compile("^\\d+ +(fcntl|mmap|ftruncate|close|rename\\w*)\\([^\"/]*\"?(/[^\">]*)(.*)");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Records twice, with a new chunk in each. */
    static final class Rotating {
        public static void main(String[] args) throws IOException, InterruptedException {
            for (int round = 0; round < 2; round++) {
                try (Recording recording = Recording.start(Path.of(args[0]), "test:*")) {
                    Counting.COUNT.mark(0);
                    recording.rotate();
                    Counting.COUNT.mark(1);
                }
            }
        }
    }

    @Test
    void onWindowsNoDirectoryWithALockedOrMappedFileIsRenamedAndNoMappedFileIsCut() throws Exception {
        Needs.outsideReader("strace");

        assertThat(callsThatWindowsRefuses(WINDOWS)).isEmpty();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(4));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
        assertThat(callsThatWindowsRefuses("-Dos.name=Linux"))
                .as("what the same check finds in the steps for Linux")
                .anyMatch(call -> call.contains("rename"))
                .anyMatch(call -> call.contains("ftruncate"));
    }

    @Test
    void onMacosAServiceIsFoundWhateverItsTemporaryDirectoryAndNamesItsHost() throws Exception {
        Needs.program("hostname");
        String user = "test-" + UUID.randomUUID();
        Path run = Path.of("/tmp/ringmark-" + user);
        try {
            Child service = onMacosAs(user, sandbox.java(Counting.class, 1, "ready"))
                    .recordingItself()
                    .start();
            Child.Pause pause = service.awaitPause("ready");

            assertThat(onMacosAs(user, sandbox.tool("ps")).run().output()).contains(service.pid() + " ");
            assertThat(run).isDirectory();
            pause.resume();
            service.awaitExit().assertSilent();
        } finally {
            FileTrees.delete(run);
        }
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        assertThat(FileTrees.files(sandbox.output()))
                .filteredOn(file -> file.endsWith("metadata"))
                .singleElement()
                .satisfies(metadata -> assertThat(metadata).content().contains("hostname = \"" + host + "\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {MACOS, WINDOWS})
    void aKilledServicesEventsAreRecovered(String system) throws Exception {
        Child service = sandbox.java(Counting.class, 100, "end")
                .jvm(system)
                .recordingItself()
                .start();
        service.awaitPause("end").process().destroyForcibly();
        service.awaitExit();

        sandbox.tool("recover").jvm(system).run().assertStatus(0);

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(100));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void onMacosCtrlCReachesTheProgramOnce() throws Exception {
        CtrlC.assertReachesTheProgramOnce(sandbox, sandbox.tool().jvm(MACOS));
    }

    private Command onMacosAs(String user, Command command) throws IOException {
        Path temporary = Files.createTempDirectory(sandbox.directory(), "tmp");
        return command.jvm(MACOS, "-Duser.name=" + user, "-Djava.io.tmpdir=" + temporary)
                .env("RINGMARK_DIR", "")
                .env("HOSTNAME", "not-this");
    }

    private List<String> callsThatWindowsRefuses(String system) throws IOException, InterruptedException {
        Path log = sandbox.directory().resolve("calls");
        sandbox.java(Rotating.class, sandbox.output())
                .jvm(system)
                .under(
                        "strace",
                        "-fy",
                        "--seccomp-bpf",
                        "-o",
                        log.toString(),
                        "-e",
                        "trace=/^(fcntl|mmap|ftruncate|close|rename.*)$")
                .run()
                .assertStatus(0);
        Set<Path> locked = new HashSet<>();
        Set<Path> mapped = new HashSet<>();
        List<String> refused = new ArrayList<>();
        for (String line : Files.readAllLines(log)) {
            Matcher call = CALL.matcher(line.replaceAll("AT_FDCWD(<[^>]*>)?", ""));
            if (!call.matches()) {
                continue;
            }
            Path path = Path.of(call.group(2));
            switch (call.group(1)) {
                case "fcntl" -> {
                    if (line.contains("F_WRLCK")) {
                        locked.add(path);
                    }
                }
                case "close" -> locked.remove(path);
                case "mmap" -> mapped.add(path);
                case "ftruncate" -> {
                    if (path.endsWith("rings")) {
                        refused.add(line);
                    }
                }
                default -> {
                    if (holdsAny(path, locked) || holdsAny(path, mapped)) {
                        refused.add(line);
                    }
                }
            }
        }
        assertThat(mapped).anyMatch(file -> file.endsWith("rings"));
        return refused;
    }

    private static boolean holdsAny(Path directory, Set<Path> files) {
        return files.stream().anyMatch(file -> file.startsWith(directory) && !file.equals(directory));
    }
}
