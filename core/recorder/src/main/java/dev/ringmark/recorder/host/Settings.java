package dev.ringmark.recorder.host;

import dev.ringmark.options.Booleans;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RunDirectory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The service's settings, checked. Each is a system property or, failing that, an environment variable.
 *
 * @param nativePath whether the native library may be loaded
 * @param runDirectory null for the platform's default
 * @param token the recording that launched this process
 * @param output where to record from the start, with {@code options}
 * @param agent as in {@link InstanceInfo}
 */
public record Settings(
        boolean enabled,
        boolean strict,
        boolean nativePath,
        String service,
        String labels,
        @Nullable Path runDirectory,
        @Nullable String token,
        @Nullable Path output,
        RecordingOptions options,
        String agent) {

    public static final Settings OFF = off(false);

    private static final int MAX_IDENTITY_CHARS = 1024;

    /** Throws {@link IllegalArgumentException} for the first setting that is wrong, naming it as it was given. */
    public static Settings read(Properties properties, Map<String, String> environment) {
        Source source = new Source(properties, environment);
        boolean strict = source.flag("RINGMARK_STRICT", false);
        if (!source.flag("RINGMARK_ENABLED", true)) {
            return off(strict);
        }
        Given service = source.find("RINGMARK_SERVICE");
        Given labels = source.find("RINGMARK_LABELS");
        Given runDirectory = source.find(RunDirectory.DIR_VARIABLE);
        Given token = source.find(RunDirectory.TOKEN_VARIABLE);
        Given output = source.find("RINGMARK_OUTPUT");
        return new Settings(
                true,
                strict,
                source.flag("RINGMARK_NATIVE", true),
                service == null ? programName(properties) : service.parse(Settings::identity),
                labels == null ? "" : labels.parse(Settings::labels),
                runDirectory == null ? null : runDirectory.parse(Platform::path),
                token == null ? null : token.value(),
                output == null ? null : output.parse(Platform::path),
                options(source),
                "");
    }

    /**
     * The agent's settings. It follows {@code output} only if the options need an agent, and a dynamically attached
     * agent records only for the request that it was attached for.
     */
    public Settings asAgent(String role) {
        boolean resident = role.equals(InstanceInfo.RESIDENT);
        return new Settings(
                enabled,
                false,
                nativePath,
                service,
                labels,
                runDirectory,
                resident ? token : null,
                resident && options.agent().needsAgent() ? output : null,
                options,
                role);
    }

    public boolean isAttachedAgent() {
        return !agent.isEmpty() && !agent.equals(InstanceInfo.RESIDENT);
    }

    public Path runDirectoryOrDefault() {
        return runDirectory == null ? Platform.defaultRunDirectory() : runDirectory;
    }

    private static Settings off(boolean strict) {
        return new Settings(false, strict, false, "", "", null, null, null, RecordingOptions.DEFAULTS, "");
    }

    private static RecordingOptions options(Source source) {
        RecordingOptions options = RecordingOptions.DEFAULTS;
        for (OptionKey key : OptionKey.values()) {
            Given given = source.find("RINGMARK_" + key.name());
            if (given != null) {
                RecordingOptions before = options;
                options = given.parse(text -> before.with(key, text));
            }
        }
        try {
            return options.checked();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the RINGMARK_ settings contradict each other: " + e.getMessage(), e);
        }
    }

    private static String identity(String text) {
        if (text.length() > MAX_IDENTITY_CHARS || text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("use at most " + MAX_IDENTITY_CHARS + " characters, all printable");
        }
        return text;
    }

    private static String labels(String text) {
        StringJoiner labels = new StringJoiner(",");
        for (String label : identity(text).split(",", -1)) {
            int equals = label.indexOf('=');
            if (equals >= 0 && !label.substring(0, equals).isBlank()) {
                labels.add(label.substring(0, equals).strip() + "="
                        + label.substring(equals + 1).strip());
            } else if (!label.isBlank()) {
                throw new IllegalArgumentException("\"" + label.strip() + "\" is not key=value, as in zone=a,tier=web");
            }
        }
        return labels.toString();
    }

    /** The main class or jar, without its package or directory. The arguments after it may be secret. */
    private static String programName(Properties properties) {
        String command = properties.getProperty("sun.java.command", "");
        String classPath = properties.getProperty("java.class.path", "");
        // With -jar the class path is the jar, which tells where a name with spaces ends.
        boolean jar = classPath.endsWith(".jar") && command.startsWith(classPath);
        String[] words = command.split(" ", 3);
        boolean sourceFile = words.length > 1 && words[0].startsWith("jdk.compiler/");
        String program = jar ? classPath : words[sourceFile ? 1 : 0];
        program = program.substring(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
        int dot = program.lastIndexOf('.');
        program = jar || sourceFile ? program.substring(0, Math.max(0, dot)) : program.substring(dot + 1);
        return program.isEmpty() ? "java" : program;
    }

    private record Given(String name, String value) {
        <T> T parse(Function<String, T> parser) {
            try {
                return parser.apply(value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(name + " is wrong: " + e.getMessage(), e);
            }
        }
    }

    private record Source(Properties properties, Map<String, String> environment) {
        /** An empty value counts as none, since that is how deployment templates leave a setting out. */
        @Nullable
        Given find(String variable) {
            String property = variable.toLowerCase(Locale.ROOT).replace('_', '.');
            String value = properties.getProperty(property, "").strip();
            if (!value.isEmpty()) {
                return new Given(property, value);
            }
            value = environment.getOrDefault(variable, "").strip();
            return value.isEmpty() ? null : new Given(variable, value);
        }

        boolean flag(String variable, boolean otherwise) {
            Given given = find(variable);
            return given == null ? otherwise : given.parse(Booleans::parse);
        }
    }
}
