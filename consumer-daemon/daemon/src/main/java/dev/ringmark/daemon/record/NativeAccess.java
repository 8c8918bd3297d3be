package dev.ringmark.daemon.record;

import dev.ringmark.cpu.NativeLibrary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a {@code java} command load the native library without a warning. It adds an argument, since the JVM announces
 * on standard error any environment variable that carries options. Older JDKs need none, and there it would deny named
 * modules the foreign function API.
 */
final class NativeAccess {
    static final String OPTION = "--enable-native-access=ALL-UNNAMED";

    private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d{1,4})");

    /** Settings by which the user has refused native access. They are not overridden. */
    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)(^|\\s)(--illegal-native-access=deny|(-Dringmark\\.native|RINGMARK_NATIVE)=(false|0|no|off))(\\s|$)");

    private NativeAccess() {}

    static void grant(ProcessBuilder program) {
        List<String> command = new ArrayList<>(program.command());
        List<String> settings = new ArrayList<>(command);
        settings.add("RINGMARK_NATIVE=" + program.environment().get("RINGMARK_NATIVE"));
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            settings.add(program.environment().getOrDefault(variable, ""));
        }
        if (!REFUSAL.matcher(String.join(" ", settings)).find()
                && jdkOf(command.get(0)) >= NativeLibrary.FIRST_RESTRICTING_JDK) {
            command.add(1, OPTION);
            program.command(command);
        }
    }

    /** 0 unless the program is the {@code java} of a runtime that names its version. */
    private static int jdkOf(String program) {
        try {
            Path found = ProgramSearch.find(program);
            Path java = found == null ? null : found.toRealPath();
            if (java == null || !(java.endsWith("bin/java") || java.endsWith("bin/java.exe"))) {
                return 0;
            }
            Matcher version =
                    VERSION.matcher(Files.readString(java.resolveSibling("../release"), StandardCharsets.ISO_8859_1));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException | InvalidPathException unknown) {
            return 0;
        }
    }
}
