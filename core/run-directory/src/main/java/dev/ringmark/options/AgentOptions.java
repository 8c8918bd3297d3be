package dev.ringmark.options;

import dev.ringmark.filter.methods.MethodSelector;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The options that need the Java agent.
 *
 * @param maxMethods how many methods the selectors may match in one JVM
 */
public record AgentOptions(List<MethodSelector> methods, int maxMethods, JvmOptions jvm, AutoOptions auto) {
    public static final int DEFAULT_MAX_METHODS = 1000;

    /** Each probed method uses up one of an instance's event type ids. */
    private static final int MOST_METHODS = 50_000;

    static AgentOptions parse(Map<OptionKey, String> given) {
        String methods = given.get(OptionKey.METHOD);
        String maxMethods = given.get(OptionKey.MAX_METHODS);
        String jvm = given.get(OptionKey.JVM);
        return new AgentOptions(
                methods == null ? List.of() : MethodSelector.parseAll(methods),
                maxMethods == null ? DEFAULT_MAX_METHODS : count(maxMethods),
                jvm == null ? JvmOptions.NONE : JvmOptions.parse(jvm),
                AutoOptions.parse(given.get(OptionKey.AUTO), given.get(OptionKey.PROPAGATE)));
    }

    /** Whether they ask for anything. */
    public boolean needsAgent() {
        return !methods.isEmpty() || !jvm.isEmpty() || !auto.isEmpty();
    }

    void check() {
        auto.check();
        if (!methods.isEmpty() && methods.stream().allMatch(MethodSelector::excludes)) {
            throw new IllegalArgumentException(
                    "method has nothing but exclusions; add what to probe, as in com.shop.*");
        }
    }

    private static int count(String text) {
        String digits = text.strip().replaceAll("(?<=\\d)[,_](?=\\d{3})", "");
        if (!digits.matches("[1-9]\\d{0,8}") || Integer.parseInt(digits) > MOST_METHODS) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number from 1 to " + MOST_METHODS);
        }
        return Integer.parseInt(digits);
    }

    /** Whether the JVM has to retransform classes, which JFR's start does too. */
    public boolean changesCode() {
        return !methods.isEmpty() || !auto.isEmpty() || needsJfr();
    }

    public boolean needsJfr() {
        return !Set.of(JvmOptions.Kind.THROTTLE).containsAll(jvm.kinds());
    }

    /**
     * Whether a JDK that started without an agent discards all compiled code at its first retransformation
     * (JDK-8324241).
     */
    public static boolean attachingDiscardsCode(int jdk) {
        return jdk < 23;
    }
}
