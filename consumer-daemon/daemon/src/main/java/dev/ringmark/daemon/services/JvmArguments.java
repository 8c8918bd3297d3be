package dev.ringmark.daemon.services;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How a JVM was started. The program's own arguments may be secret, and are left out.
 *
 * @param options the JVM's, from all sources; a later one overrides an earlier one
 * @param program the main class, jar, module or source file; empty if the launcher is not {@code java}
 */
record JvmArguments(List<String> options, String program, boolean isJar) {
    private static final Pattern WORD = Pattern.compile("#.*|((?:\"[^\"]*+\"|'[^']*+'|[^\\s\"']++)++)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    /** The launcher's options whose value is the next word. */
    private static final Pattern WITH_VALUE = Pattern.compile("-cp|-classpath|-p|--(class-path|module-path"
            + "|upgrade-module-path|add-(modules|opens|exports|reads)|patch-module|limit-modules"
            + "|enable-native-access|source)");

    /** {@code files} gives the text of a file that an argument names, or nothing if that cannot be read. */
    static JvmArguments parse(List<String> commandLine, Map<String, String> environment, UnaryOperator<String> files) {
        List<String> options = new ArrayList<>(words(environment.getOrDefault("JAVA_TOOL_OPTIONS", "")));
        Deque<String> rest = new ArrayDeque<>();
        if (!commandLine.isEmpty() && commandLine.get(0).matches("(.*/)?java")) {
            rest.addAll(words(environment.getOrDefault("JDK_JAVA_OPTIONS", "")));
            rest.addAll(commandLine.subList(1, commandLine.size()));
        } else {
            commandLine.stream().map(word -> word.replaceFirst("^-J", "")).forEach(options::add);
        }
        String program = "";
        boolean isValue = false;
        while (program.isEmpty() && !rest.isEmpty()) {
            String given = rest.remove();
            for (String word : given.startsWith("@") ? words(files.apply(given.substring(1))) : List.of(given)) {
                if (isValue) {
                    isValue = false;
                } else if (word.startsWith("-") && !word.startsWith("--module=")) {
                    options.add(word);
                    isValue = WITH_VALUE.matcher(word).matches();
                } else {
                    program = word.replaceFirst("^--module=", "");
                    break;
                }
            }
        }
        options.addAll(words(environment.getOrDefault("_JAVA_OPTIONS", "")));
        return new JvmArguments(withFiles(options, files), program, !program.isEmpty() && options.contains("-jar"));
    }

    /** Empty if it is not set. */
    String property(String name) {
        String prefix = "-D" + name + "=";
        return options.stream()
                .filter(option -> option.startsWith(prefix))
                .map(option -> option.substring(prefix.length()))
                .reduce("", (earlier, later) -> later);
    }

    /** For a flag that is off by default. */
    boolean enables(String flag) {
        return options.lastIndexOf("-XX:+" + flag) > options.lastIndexOf("-XX:-" + flag);
    }

    private static List<String> withFiles(List<String> options, UnaryOperator<String> files) {
        List<String> all = new ArrayList<>();
        for (String option : options) {
            String file = option.substring(option.indexOf('=') + 1);
            if (option.startsWith("-XX:VMOptionsFile=")) {
                all.addAll(words(files.apply(file)));
            } else if (option.startsWith("-XX:Flags=")) {
                all.addAll(
                        0,
                        words(files.apply(file)).stream()
                                .map(flag -> "-XX:" + flag)
                                .toList());
            } else {
                all.add(option);
            }
        }
        return all;
    }

    private static List<String> words(String text) {
        return WORD.matcher(text)
                .results()
                .filter(word -> word.group(1) != null)
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }
}
