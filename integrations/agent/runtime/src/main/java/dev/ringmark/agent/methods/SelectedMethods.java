package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassOutline;
import dev.ringmark.agent.weaving.KotlinBytecode;
import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.agent.weaving.ProbeField;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.filter.methods.ValuePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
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
    private final Implementations implementations;
    private final int limit;
    private final Map<String, List<ProbeChoice>> byMethod = new ConcurrentHashMap<>();
    private final Set<String> classes = ConcurrentHashMap.newKeySet();
    private final Set<String> met = ConcurrentHashMap.newKeySet();
    private volatile boolean hasSuspendFunctions;
    private volatile boolean isOverLimit;

    SelectedMethods(SelectorMatcher selection, int limit) {
        this.selection = selection;
        this.limit = limit;
        implementations = new Implementations(selection);
    }

    SelectorMatcher selection() {
        return selection;
    }

    Implementations implementations() {
        return implementations;
    }

    /**
     * Selects the methods of a class that was read with its code, and returns the other classes that need more probes
     * because of it.
     *
     * @param isSubtype what {@link Implementations} said of it
     */
    Set<String> select(ClassNode type, boolean isSubtype, ClassFiles files) {
        String className = SelectorMatcher.nameOf(type);
        boolean hadSuspendFunctions = hasSuspendFunctions;
        Set<String> others = new HashSet<>();
        if (isSubtype) {
            for (Implementations.Match match : implementations.in(type, files)) {
                if (selectImplementation(match, type, files)) {
                    others.add(match.owner().name());
                }
            }
        }
        if (selection.mayHaveMethodsIn(className, ProbeExclusions.isJdk(files.loader()))) {
            type.methods.forEach(method -> selectDirectly(type, method, files));
        }
        if (hasSuspendFunctions && !hadSuspendFunctions) {
            others.add(KotlinBytecode.RESUMING_CLASS);
        }
        others.remove(className);
        return others;
    }

    /** From the innermost probe to the outermost, which has the most specific supertype. */
    List<ProbeChoice> choicesOf(ClassNode type, MethodNode method) {
        return ProbeExclusions.obstacle(method) != null
                ? List.of()
                : byMethod.getOrDefault(keyOf(type, method), List.of());
    }

    /** Whether some method has matched the selector with that text, or has had the value with that topic. */
    boolean isMet(String topic) {
        return met.contains(topic);
    }

    static String topicOf(MethodSelector selector, ValuePath value) {
        return selector.text() + " " + value.path();
    }

    /** Whether that class has to be woven. */
    boolean hasAnyIn(String className) {
        return classes.contains(className) || reportsResumptions(className);
    }

    boolean reportsResumptions(String className) {
        return hasSuspendFunctions && className.equals(KotlinBytecode.RESUMING_CLASS);
    }

    /** The classes that have selected methods. */
    Set<String> classes() {
        return Set.copyOf(classes);
    }

    List<ProbeChoice> choices() {
        return byMethod.values().stream().flatMap(List::stream).toList();
    }

    /** An error message if too many methods match; otherwise null. */
    @Nullable
    String excess() {
        return isOverLimit
                ? "the selectors match more than " + limit + " methods; narrow them, or allow more with --max-methods"
                : null;
    }

    private void selectDirectly(ClassNode type, MethodNode method, ClassFiles files) {
        boolean isJdk = ProbeExclusions.isJdk(files.loader());
        List<MethodSelector> selectors = selection.selectorsOf(type, method, isJdk);
        if (selectors.isEmpty() || ProbeExclusions.obstacle(method) != null) {
            return;
        }
        String className = SelectorMatcher.nameOf(type);
        String name = className + "::" + SelectorMatcher.nameOf(method);
        String key = keyOf(type, method);
        if (!isKnown(key, name)) {
            selectors.forEach(selector -> met.add(selector.text()));
            ProbeFields fields = new ProbeFields(type, method, method, files);
            admit(
                    className,
                    new ProbeChoice(key, name, isJdk, columns(fields, selectors), null, fields.continuation()));
        }
    }

    /** Returns whether that added a probe. */
    private boolean selectImplementation(Implementations.Match match, ClassNode subtype, ClassFiles files) {
        ClassOutline owner = match.owner();
        NamedType named = match.named();
        boolean isJdk = ProbeExclusions.isJdk(files.of(owner.name()).loader());
        List<MethodSelector> selectors = new ArrayList<>(match.declared().selectors());
        if (!owner.name().equals(named.name())) {
            selectors.removeIf(selector -> !selector.matchesImplementations());
        }
        if (!owner.isInterface()) {
            // A class that a selector matches itself keeps its own name and all its spans.
            selectors.removeAll(selection.selectorsOf(owner.type(), match.method(), isJdk));
        }
        if (selectors.isEmpty()
                || ProbeExclusions.obstacle(match.method()) != null
                || !selection.allows(owner.type(), match.method())) {
            return false;
        }
        for (MethodSelector selector : selectors) {
            // The default methods of an interface alone must not hide that it has no implementation.
            if (!owner.isInterface()
                    || ClassOutline.isAbstract(match.declared().method())
                    || !named.hasAbstractMethodFor(selector)) {
                met.add(selector.text());
            }
        }
        String key = keyOf(owner.type(), match.method());
        String name = named.name() + "::" + match.method().name;
        if (isKnown(key, name)) {
            return false;
        }
        ProbeFields fields = new ProbeFields(
                owner.type(), withCode(match, subtype, files), match.declared().method(), files);
        ProbeChoice.Supertype supertype = new ProbeChoice.Supertype(
                named.name(), match.group(), named.lineage().size());
        return admit(
                owner.name(),
                new ProbeChoice(key, name, isJdk, columns(fields, selectors), supertype, fields.continuation()));
    }

    /** The names of a method's parameters may be with its code. */
    private static MethodNode withCode(Implementations.Match match, ClassNode subtype, ClassFiles files) {
        MethodNode wanted = match.method();
        ClassNode owner = match.owner().type().name.equals(subtype.name)
                ? subtype
                : files.read(match.owner().name(), ClassReader.SKIP_FRAMES);
        return owner == null
                ? wanted
                : owner.methods.stream()
                        .filter(method -> method.name.equals(wanted.name) && method.desc.equals(wanted.desc))
                        .findFirst()
                        .orElse(wanted);
    }

    private List<ProbeField> columns(ProbeFields fields, List<MethodSelector> selectors) {
        for (MethodSelector selector : selectors) {
            for (ValuePath value : selector.values()) {
                if (fields.add(value)) {
                    met.add(topicOf(selector, value));
                }
            }
        }
        return fields.toList();
    }

    private static String keyOf(ClassNode type, MethodNode method) {
        return type.name + ((method.access & Opcodes.ACC_STATIC) == 0 ? "#" : ".") + method.name + method.desc;
    }

    private boolean isKnown(String method, String name) {
        return byMethod.getOrDefault(method, List.of()).stream()
                .anyMatch(choice -> choice.name().equals(name));
    }

    /** Returns false if it is past the limit. */
    private synchronized boolean admit(String className, ProbeChoice choice) {
        if (byMethod.size() == limit && !byMethod.containsKey(choice.method())) {
            isOverLimit = true;
            return false;
        }
        if (!isKnown(choice.method(), choice.name())) {
            classes.add(className);
            if (choice.continuation() != null) {
                hasSuspendFunctions = true;
            }
            List<ProbeChoice> choices = new ArrayList<>(byMethod.getOrDefault(choice.method(), List.of()));
            choices.add(choice);
            choices.sort(Comparator.comparingInt(ProbeChoice::depth));
            byMethod.put(choice.method(), List.copyOf(choices));
        }
        return true;
    }
}
