package dev.ringmark.daemon.services;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be learned of a running JVM without disturbing it. Its files are read with its own rights. */
public final class LinuxJvm {
    private static final Pattern LIBJVM = Pattern.compile("(.*)/lib/.*libjvm\\.so");
    private static final Pattern LOCK_FILE = Pattern.compile("(/.*)/instances/[^/]+/alive");
    private static final Pattern OWN_TOOLS = Pattern.compile("dev\\.ringmark\\.(cli\\.Main|tools\\.RunnableJar)");
    private static final int MAX_FILE_BYTES = 2 << 20;
    private static final int MAX_MANIFEST_BYTES = 64 << 10;

    private final LinuxProcess process;
    private final String identity;
    private final long userId;
    private final ProcessView view;
    private final List<String> mapped;
    private final String workingDirectory;
    private final Map<String, String> environment;
    private final JvmArguments arguments;
    private final Map<String, String> counters;

    private LinuxJvm(LinuxProcess process, List<String> mapped) throws IOException {
        this.process = process;
        this.mapped = mapped;
        identity = process.identity();
        userId = process.userId();
        view = ProcessView.of(process);
        workingDirectory = process.workingDirectory();
        environment = process.environment();
        arguments = JvmArguments.parse(process.commandLine(), environment, this::text);
        counters = mapped.stream()
                .filter(file -> file.matches(".*/hsperfdata_[^/]*/\\d+"))
                .filter(file -> file.endsWith("/" + identity.split(" ", 2)[0]))
                .findFirst()
                .map(file -> PerfData.texts(bytes(file)))
                .orElse(Map.of());
    }

    /** If it is no JVM or out of reach, the exception's message is a clause that says so: "it is not a JVM". */
    public static LinuxJvm of(LinuxProcess process) throws IOException {
        try {
            ProcessView.checkAllowed(process);
            if (process.threadGroup() != process.pid()) {
                throw new IOException("it is a thread of process " + process.threadGroup());
            }
            List<String> mapped = process.mappedFiles();
            if (mapped.stream().noneMatch(file -> file.endsWith("/libjvm.so"))) {
                throw new IOException("it is not a JVM");
            }
            return new LinuxJvm(process, mapped);
        } catch (FileSystemException e) {
            throw new IOException(
                    process.exists() ? "it cannot be inspected: " + PrivateFiles.describe(e) : "it has ended", e);
        }
    }

    /** Those that this process may look into, except Ringmark's own commands. Empty without {@code /proc}. */
    public static List<LinuxJvm> all() throws IOException {
        List<LinuxJvm> found = new ArrayList<>();
        for (LinuxProcess process : LinuxProcess.all()) {
            try {
                LinuxJvm jvm = of(process);
                if (process.pid() != Platform.pid()
                        && !OWN_TOOLS.matcher(jvm.mainClass()).matches()) {
                    found.add(jvm);
                }
            } catch (IOException noJvmOrOutOfReach) {
                // Naming it by its id gives the reason.
            }
        }
        return found;
    }

    public LinuxProcess process() {
        return process;
    }

    /** As in {@link InstanceInfo#process}. */
    public String identity() {
        return identity;
    }

    public long userId() {
        return userId;
    }

    public ProcessView view() {
        return view;
    }

    /** As in {@code 17.0.15}; empty if it is unknown. */
    public String version() {
        String counted = counters.get("java.property.java.version");
        if (counted != null) {
            return counted;
        }
        Matcher version = Pattern.compile("JAVA_VERSION=\"([^\"]+)").matcher(text(home() + "/release"));
        return version.find() ? version.group(1) : "";
    }

    /** As in 17; 0 if it is unknown. */
    int feature() {
        Matcher number = Pattern.compile("(?:1\\.)?(\\d{1,4})").matcher(version());
        return number.lookingAt() ? Integer.parseInt(number.group(1)) : 0;
    }

    /** For a jar, the class that its manifest names, or else the jar. Empty if it is unknown. */
    public String mainClass() {
        String program = program();
        if (!arguments.isJar()) {
            return program;
        }
        // The manifest is a jar's first entry.
        try (JarInputStream jar =
                new JarInputStream(new ByteArrayInputStream(bytes(program, MAX_MANIFEST_BYTES)), false)) {
            Manifest manifest = jar.getManifest();
            Attributes main = manifest == null ? new Attributes() : manifest.getMainAttributes();
            // Spring Boot's Main-Class is its launcher.
            return Stream.of(main.getValue("Start-Class"), main.getValue("Main-Class"))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(program);
        } catch (IOException | IllegalArgumentException unreadable) {
            return program;
        }
    }

    /** The name that Ringmark has in it, or would have. */
    public String service() {
        String given = setting("RINGMARK_SERVICE");
        if (!given.isEmpty()) {
            return given;
        }
        String name = program().replaceFirst(".*/", "");
        name = arguments.isJar() || name.endsWith(".java")
                ? name.replaceFirst("\\.[^.]*$", "")
                : name.replaceFirst(".*\\.", "");
        return name.isEmpty() ? "java" : name;
    }

    /** As in {@link InstanceInfo#labels}. */
    public String labels() {
        return setting("RINGMARK_LABELS").replaceAll("\\s*([=,])\\s*", "$1");
    }

    /** One of Ringmark's, by the name of its variable; a system property wins. Empty if it is not set. */
    String setting(String variable) {
        String property = arguments
                .property(variable.toLowerCase(Locale.ROOT).replace('_', '.'))
                .strip();
        return property.isEmpty() ? environment.getOrDefault(variable, "").strip() : property;
    }

    /** The run directories in which it has an instance, found by the lock files that it holds open. */
    List<String> runDirectories() throws IOException {
        return process.openFiles().stream()
                .map(LOCK_FILE::matcher)
                .filter(Matcher::matches)
                .map(file -> file.group(1))
                .distinct()
                .sorted()
                .toList();
    }

    boolean hasLoaded(String library) {
        return mapped.stream().anyMatch(file -> file.matches(".*/" + library));
    }

    boolean startedWithAgent() {
        return arguments.options().stream().anyMatch(option -> option.startsWith("-javaagent:"));
    }

    /** False if its runtime cannot be read. */
    boolean lacksLibrary(String name) throws IOException {
        return Files.exists(view.path(home() + "/lib/libjava.so"))
                && Files.notExists(view.path(home() + "/lib/" + name));
    }

    /** Such a JVM answers the attach signal with a thread dump on its output. */
    boolean disablesAttaching() {
        String capabilities = counters.get("sun.rt.jvmCapabilities");
        return capabilities == null ? arguments.enables("DisableAttachMechanism") : capabilities.startsWith("0");
    }

    Path resolve(String file) throws IOException {
        return view.path(file.startsWith("/") ? file : workingDirectory + "/" + file);
    }

    private String program() {
        return arguments.program().isEmpty()
                ? counters.getOrDefault("sun.rt.javaCommand", "").split(" ", 2)[0]
                : arguments.program();
    }

    private String home() {
        return mapped.stream()
                .map(LIBJVM::matcher)
                .filter(Matcher::matches)
                .map(library -> library.group(1))
                .findFirst()
                .orElse("");
    }

    private String text(String file) {
        return new String(bytes(file), StandardCharsets.UTF_8);
    }

    private byte[] bytes(String file) {
        return bytes(file, MAX_FILE_BYTES);
    }

    /** Empty if it cannot be read. */
    private byte[] bytes(String file, int most) {
        try {
            Path path = resolve(file);
            if (Files.isRegularFile(path) && Files.size(path) > 0) {
                try (InputStream in = Files.newInputStream(path)) {
                    return in.readNBytes(most);
                }
            }
        } catch (IOException unreadable) {
            // What it would have told stays unknown.
        }
        return new byte[0];
    }
}
