package dev.ringmark.agent.methods;

import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.filter.methods.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The methods that one recording has selected so far. Thread-safe. They are remembered by name, because the bytecode
 * that the JVM provides for a loaded class lacks some annotations and parameter names. Classes of the same name in
 * other class loaders share a choice.
 */
final class SelectedMethods {
    private final SelectorMatcher selection;
    private final int limit;
    private final Map<String, Choice> byKey = new ConcurrentHashMap<>();
    private final Set<String> classes = ConcurrentHashMap.newKeySet();
    private final Set<String> met = ConcurrentHashMap.newKeySet();
    private volatile boolean isOverLimit;

    /** @param name of its spans */
    record Choice(String key, String name, boolean isInJdk, List<ProbeField> columns) {
        boolean hasResult() {
            return columns.stream().anyMatch(ProbeField::isResult);
        }
    }

    SelectedMethods(SelectorMatcher selection, int limit) {
        this.selection = selection;
        this.limit = limit;
    }

    SelectorMatcher selection() {
        return selection;
    }

    /** Null if the method is not to be probed. */
    @Nullable
    Choice choose(ClassNode type, MethodNode method, ClassFiles files) {
        String key = type.name + ((method.access & Opcodes.ACC_STATIC) == 0 ? "#" : ".") + method.name + method.desc;
        Choice known = byKey.get(key);
        if (ProbeExclusions.obstacle(method) != null) {
            return null;
        } else if (known != null) {
            return known;
        }
        List<MethodSelector> selectors = selection.selectorsOf(type, method, ProbeExclusions.isJdk(files.loader()));
        if (selectors.isEmpty()) {
            return null;
        }
        ProbeFields columns = new ProbeFields(type, method, files);
        for (MethodSelector selector : selectors) {
            met.add(selector.text());
            for (ValuePath value : selector.values()) {
                if (columns.add(value)) {
                    met.add(topicOf(selector, value));
                }
            }
        }
        String className = SelectorMatcher.nameOf(type);
        return admit(
                className,
                new Choice(
                        key,
                        className + "::" + SelectorMatcher.nameOf(method),
                        ProbeExclusions.isJdk(files.loader()),
                        columns.toList()));
    }

    /** Whether some method has matched the selector with that text, or has had the value with that topic. */
    boolean isMet(String topic) {
        return met.contains(topic);
    }

    static String topicOf(MethodSelector selector, ValuePath value) {
        return selector.text() + " " + value.path();
    }

    boolean hasAnyIn(String className) {
        return classes.contains(className);
    }

    int classCount() {
        return classes.size();
    }

    /** An error message if too many methods match; otherwise null. */
    @Nullable
    String excess() {
        return isOverLimit
                ? "the selectors match more than " + limit + " methods; narrow them, or allow more with --max-methods"
                : null;
    }

    private synchronized @Nullable Choice admit(String className, Choice choice) {
        if (byKey.size() == limit && !byKey.containsKey(choice.key())) {
            isOverLimit = true;
            return null;
        }
        classes.add(className);
        return byKey.computeIfAbsent(choice.key(), first -> choice);
    }
}
