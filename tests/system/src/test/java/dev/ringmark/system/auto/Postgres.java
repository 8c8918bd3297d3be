package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A PostgreSQL server with an empty database, on a free loopback port. It ends with its sandbox. */
final class Postgres {
    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");
    private static final String HOST = "127.0.0.1";
    private static final int NOBODY = 65534;

    /** In {@code postmaster.pid}, with the key and the id of the server's System V segment. */
    private static final int SHARED_MEMORY_LINE = 6;

    private final int port;
    private final String password;

    private Postgres(int port, String password) {
        this.port = port;
        this.password = password;
    }

    /** Returns once it accepts connections. Without PostgreSQL the test is skipped, or fails in CI. */
    static Postgres start(Sandbox sandbox) throws IOException, InterruptedException {
        Path programs = programs();
        Path home = Files.createTempDirectory(sandbox.directory(), "postgres");
        Path data = home.resolve("data");
        String password = UUID.randomUUID().toString();
        Path passwordFile = Files.writeString(home.resolve("password"), password);
        if (isRoot(sandbox)) {
            Files.setPosixFilePermissions(sandbox.directory(), PosixFilePermissions.fromString("rwx--x--x"));
            Files.setAttribute(home, "unix:uid", NOBODY);
            Files.setAttribute(passwordFile, "unix:uid", NOBODY);
        }
        unprivileged(
                        sandbox,
                        programs.resolve("initdb"),
                        "--pgdata=" + data,
                        "--username=ringmark",
                        "--pwfile=" + passwordFile,
                        "--auth=scram-sha-256",
                        "--no-sync")
                .run()
                .assertStatus(0);
        // As late as possible, since another test may take the port.
        Postgres server = new Postgres(freePort(), password);
        unprivileged(
                        sandbox,
                        programs.resolve("postgres"),
                        "-D",
                        data,
                        "--listen_addresses=" + HOST,
                        "--port=" + server.port,
                        "--unix_socket_directories=",
                        "--dynamic_shared_memory_type=mmap",
                        "--restart_after_crash=off",
                        "--fsync=off")
                .start()
                .awaitMessage("ready to accept connections");
        // The sandbox kills the server, which would leave its segment behind. This frees it with its last user.
        String segment = Files.readAllLines(data.resolve("postmaster.pid"))
                .get(SHARED_MEMORY_LINE)
                .replaceFirst(".* ", "");
        sandbox.command("ipcrm", "-m", segment).run().assertStatus(0);
        return server;
    }

    /** With the user and the password. */
    String jdbcUrl() {
        return "jdbc:postgresql://" + HOST + ":" + port + "/postgres?user=ringmark&password=" + password;
    }

    String password() {
        return password;
    }

    /** PostgreSQL refuses to run as root. */
    private static Command unprivileged(Sandbox sandbox, Object... words) throws IOException {
        Command command = sandbox.command(words);
        return isRoot(sandbox)
                ? command.under("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups")
                : command;
    }

    private static boolean isRoot(Sandbox sandbox) throws IOException {
        return Files.getAttribute(sandbox.directory(), "unix:uid").equals(0);
    }

    private static Path programs() throws IOException {
        List<Path> directories = new ArrayList<>();
        if (Files.isDirectory(DEBIAN_VERSIONS)) {
            try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> directories.add(version.resolve("bin")));
            }
        }
        Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .forEach(directory -> directories.add(Path.of(directory)));
        Optional<Path> found = directories.stream()
                .filter(directory -> Files.isExecutable(directory.resolve("initdb"))
                        && Files.isExecutable(directory.resolve("postgres")))
                .findFirst();
        assertThat(found.isPresent() || !"true".equals(System.getenv("CI")))
                .as("PostgreSQL is installed, as CI requires")
                .isTrue();
        assumeTrue(found.isPresent(), "PostgreSQL is not installed");
        return found.orElseThrow();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
