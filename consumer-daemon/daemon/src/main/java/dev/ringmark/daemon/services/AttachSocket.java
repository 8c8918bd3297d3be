package dev.ringmark.daemon.services;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.daemon.record.Deadline;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.StringReader;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Speaks HotSpot's attach protocol on Linux. The JDK's own client needs the module {@code jdk.attach}, uses the caller's
 * rights, looks in the wrong {@code /tmp} on JDK 17, and signals again and again.
 */
final class AttachSocket implements AttachConnection {
    private static final String LISTENER_THREAD = "Attach Listener";
    private static final Duration START_LIMIT = Duration.ofSeconds(10);
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(60);
    private static final int MAX_ANSWER_BYTES = 4 << 20;

    private final LinuxJvm jvm;
    private final Path socket;
    private final Path trigger;

    private AttachSocket(LinuxJvm jvm) throws IOException {
        this.jvm = jvm;
        // HotSpot ignores java.io.tmpdir here.
        socket = jvm.view().path("/tmp/.java_pid" + jvm.process().innerPid());
        trigger = socket.resolveSibling(".attach_pid" + jvm.process().innerPid());
    }

    /** Why the JVM could not answer, or null. The signal would then kill it, or make it print a thread dump. */
    static @Nullable String obstacle(LinuxJvm jvm) throws IOException {
        LinuxProcess process = jvm.process();
        if (jvm.hasLoaded("libj9vm\\d+\\.so")) {
            return "it runs on OpenJ9; " + TargetJvm.RESIDENT_ADVICE;
        } else if (process.isSuspended()) {
            return "it is suspended";
        } else if (new AttachSocket(jvm).isListening()) {
            return null;
        } else if (jvm.disablesAttaching()) {
            return "it runs with -XX:+DisableAttachMechanism; " + TargetJvm.RESIDENT_ADVICE;
        }
        // The service thread starts after the JVM has got ready for the signal.
        boolean isReady = process.threadNames().containsAll(List.of("Signal Dispatch", "Service Thread"));
        return isReady && process.catchesQuit() ? null : "it is still starting, or does not listen for tools";
    }

    /** Call it only if there is no {@link #obstacle}. It sends at most one signal. */
    static AttachSocket open(LinuxJvm jvm) throws IOException {
        AttachSocket connection = new AttachSocket(jvm);
        Object before = connection.socketKey();
        if (before == null || !connection.isListening()) {
            connection.startListener(before);
        }
        return connection;
    }

    /** Whether the JVM listens already, and says that it has not loaded that class. */
    static boolean knowsToLack(LinuxJvm jvm, String className) throws IOException {
        AttachSocket connection = new AttachSocket(jvm);
        return connection.isListening()
                && !connection
                        .execute("jcmd", "VM.class_hierarchy " + className, "", "")
                        .contains(className);
    }

    @Override
    public Properties systemProperties() throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(execute("properties", "", "", "")));
        } catch (IllegalArgumentException e) {
            throw new IOException("its system properties cannot be read: " + e.getMessage(), e);
        }
        return properties;
    }

    @Override
    public void loadAgent(String jar, String arguments) throws IOException {
        String answer = execute("load", "instrument", "false", jar + "=" + arguments);
        if (!answer.matches("(return code: )?0\\s*")) {
            throw new IOException("it did not load the agent (" + answer.strip() + "); " + TargetJvm.RESIDENT_ADVICE);
        }
    }

    @Override
    public void close() {}

    /** The socket alone may be a dead JVM's, or that of a container which shares {@code /tmp} and the process id. */
    private boolean isListening() throws IOException {
        return socketKey() != null && jvm.process().threadNames().contains(LISTENER_THREAD);
    }

    private @Nullable Object socketKey() {
        try {
            return Files.readAttributes(socket, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .fileKey();
        } catch (IOException none) {
            return null;
        }
    }

    private void startListener(@Nullable Object stale) throws IOException {
        boolean isOurs = createTrigger();
        try {
            if (isOurs && isListening()) {
                return;
            } else if (isOurs) {
                if (!jvm.process().hasIdentity(jvm.identity())) {
                    throw new IOException("it has ended");
                }
                jvm.process().sendQuit();
            }
            for (Deadline limit = Deadline.fromNow(START_LIMIT); ; Deadline.pause()) {
                Object key = socketKey();
                if (key != null && !key.equals(stale)) {
                    return;
                } else if (!jvm.process().exists()) {
                    throw new IOException("it has ended");
                } else if (limit.isOver()) {
                    throw new IOException("it did not open " + socket + " in " + START_LIMIT.toSeconds() + " s; "
                            + TargetJvm.RESIDENT_ADVICE);
                }
            }
        } finally {
            if (isOurs) {
                Files.deleteIfExists(trigger);
            }
        }
    }

    /**
     * Creates the file that turns the signal into a request to listen, which also proves that the JVM can create its
     * socket. Returns false if another tool has just done so: a second signal would cause a thread dump.
     */
    private boolean createTrigger() throws IOException {
        try {
            deleteStaleTrigger();
            PrivateFiles.create(trigger).close();
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw new IOException(
                    "a JVM needs a writable /tmp to be attached to (" + PrivateFiles.describe(e) + "); give it one, or "
                            + TargetJvm.RESIDENT_ADVICE,
                    e);
        }
    }

    private void deleteStaleTrigger() throws IOException {
        try {
            FileTime created = Files.getLastModifiedTime(trigger, LinkOption.NOFOLLOW_LINKS);
            if (Math.abs(System.currentTimeMillis() - created.toMillis()) > START_LIMIT.toMillis()) {
                Files.delete(trigger);
            }
        } catch (NoSuchFileException none) {
            // The usual case.
        }
    }

    /** Version 1 of the protocol: a command and three arguments. The answer is a status line and a text. */
    private String execute(String command, String first, String second, String third) throws IOException {
        String request = String.join("\0", "1", command, first, second, third, "");
        String[] answer = exchange(StandardCharsets.UTF_8.encode(request)).split("\n", 2);
        if (answer.length < 2) {
            throw new IOException("it closed the connection; run this command with its user and group, or with sudo");
        } else if (!answer[0].equals("0")) {
            throw new IOException(answer[1].strip() + "; " + TargetJvm.RESIDENT_ADVICE);
        }
        return answer[1];
    }

    private String exchange(ByteBuffer request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.configureBlocking(false);
            jvm.view().connect(channel, socket);
            ByteBuffer answer = ByteBuffer.allocate(MAX_ANSWER_BYTES);
            for (Deadline limit = Deadline.fromNow(ANSWER_LIMIT); !limit.isOver(); Deadline.pause()) {
                if (channel.finishConnect() && request.hasRemaining()) {
                    channel.write(request);
                } else if (channel.isConnected() && channel.read(answer) < 0) {
                    return new String(answer.array(), 0, answer.position(), StandardCharsets.UTF_8);
                } else if (!answer.hasRemaining()) {
                    throw new IOException("its answer is longer than " + MAX_ANSWER_BYTES + " bytes");
                }
            }
            throw new IOException("it gave no answer in " + ANSWER_LIMIT.toSeconds() + " s");
        }
    }
}
