package dev.ringmark.system.support;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A process that is yet to be started in a sandbox. */
public final class Command {
    private static final Pattern NOT_INHERITED =
            Pattern.compile("RINGMARK_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS|LC_.*|LANG.*|BABELTRACE.*");

    private static final boolean ENV_RESETS_SIGNALS = envResetsSignals();

    private final Sandbox sandbox;
    private final ProcessBuilder builder;

    Command(Sandbox sandbox, List<?> words) {
        this.sandbox = sandbox;
        builder = new ProcessBuilder(words.stream().map(String::valueOf).toArray(String[]::new));
        builder.directory(sandbox.directory().toFile());
        builder.environment().keySet().removeIf(NOT_INHERITED.asMatchPredicate());
        env("RINGMARK_DIR", sandbox.runDirectory());
        env("JAVA_HOME", Product.JDK);
        env("LC_ALL", "C.UTF-8");
    }

    public Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Adds options for the JVM, which win over those that it already has. */
    public Command jvm(String... options) {
        List<String> words = builder.command();
        int jar = words.indexOf("-jar");
        int classPath = words.indexOf("-cp");
        words.addAll(jar >= 0 && (classPath < 0 || jar < classPath) ? jar : classPath + 2, List.of(options));
        return this;
    }

    /** Makes this the argument of another command, such as {@code taskset}. */
    public Command under(String... wrapper) {
        builder.command().addAll(0, List.of(wrapper));
        return this;
    }

    /** A build that runs in the background or under nohup would hand down its ignoring of INT and HUP. */
    Command withDefaultSignals() {
        return ENV_RESETS_SIGNALS ? under("env", "--default-signal") : this;
    }

    /** Makes this the {@code "$@"} of a shell script. */
    public Command inScript(String script) {
        return under("sh", "-c", script, "sh");
    }

    /** Has {@code ringmark record} run this, with the sandbox's output directory. */
    public Command recorded(String... options) {
        return recordedTo(sandbox.output(), options);
    }

    public Command recordedTo(Path output, String... options) {
        return under("--")
                .under(options)
                .under("bash", sandbox.launcher().toString(), "record", "-o", output.toString());
    }

    /** Has the program record to the sandbox's output directory, with no other process. */
    public Command recordingItself() {
        return env("RINGMARK_OUTPUT", sandbox.output());
    }

    public Child start() throws IOException {
        return sandbox.start(builder);
    }

    /** Runs it to its end, with no input. */
    public Exit run() throws IOException, InterruptedException {
        return start().input("").awaitExit();
    }

    private static boolean envResetsSignals() {
        try {
            return new ProcessBuilder("env", "--default-signal", "true")
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noEnv) {
            return false;
        }
    }
}
