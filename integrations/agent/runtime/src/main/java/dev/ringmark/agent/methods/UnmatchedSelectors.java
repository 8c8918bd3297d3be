package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassHierarchy;
import dev.ringmark.agent.weaving.ClassOutline;
import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.filter.NearestNames;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.filter.methods.ValuePath;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.rundir.ServiceNote;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Says which selectors and values have matched nothing so far, and why that may be. */
final class UnmatchedSelectors {
    private static final int SHOWN = 3;

    private final SelectedMethods selected;
    private final Instrumentation instrumentation;

    /** Warnings by topic. A supplier returns null while there is nothing to report. */
    private final Map<String, Supplier<@Nullable String>> open = new LinkedHashMap<>();

    UnmatchedSelectors(SelectedMethods selected, Instrumentation instrumentation) {
        this.selected = selected;
        this.instrumentation = instrumentation;
        for (MethodSelector selector : selected.selection().selectors()) {
            if (!selector.excludes()) {
                open.putIfAbsent(selector.text(), () -> selector.text() + " matches no method" + reason(selector));
            }
            for (ValuePath value : selector.values()) {
                open.put(
                        SelectedMethods.topicOf(selector, value),
                        () -> selected.isMet(selector.text()) ? lacking(selector, value) : null);
            }
        }
    }

    /** By topic, for all that has not matched. */
    Map<String, String> warnings() {
        Map<String, String> warnings = new LinkedHashMap<>();
        open.forEach((topic, reportUnmatched) -> {
            String text = selected.isMet(topic) ? null : reportUnmatched.get();
            if (text != null) {
                warnings.put(topic, text);
            }
        });
        return warnings;
    }

    void raise(SourceTarget target) {
        settle(target);
        warnings().forEach((topic, text) -> target.note(new ServiceNote(ServiceNote.Kind.DOUBT, topic, text)));
    }

    void settle(SourceTarget target) {
        for (String topic : List.copyOf(open.keySet())) {
            if (selected.isMet(topic)) {
                open.remove(topic);
                target.note(new ServiceNote(ServiceNote.Kind.SETTLED, topic, "matched"));
            }
        }
    }

    private static String lacking(MethodSelector selector, ValuePath value) {
        boolean isName = !value.root().matches("this|return|arg\\d+");
        return "no method of " + selector.text() + " has the value " + value.path()
                + (isName
                        ? "; a parameter has its name only if compiled with -g or -parameters, else write arg1; a field is this."
                                + value.root()
                        : "");
    }

    private String reason(MethodSelector selector) {
        if (selector.type().isAnnotation() || selector.method().isAnnotation()) {
            return ": none that is loaded carries that annotation itself";
        }
        List<Class<?>> all = Arrays.<Class<?>>stream(instrumentation.getAllLoadedClasses())
                .filter(loaded -> !loaded.isArray() && !loaded.isHidden())
                .toList();
        List<Class<?>> named = all.stream()
                .filter(loaded -> selector.type().matchesType(loaded.getName()))
                .toList();
        if (named.isEmpty()) {
            boolean isSimple = !selector.type().text().contains(".");
            List<String> names = all.stream()
                    .filter(loaded -> ProbeExclusions.obstacle(loaded.getName()) == null
                            && !(isSimple && ProbeExclusions.isJdk(loaded.getClassLoader())))
                    .map(loaded -> isSimple
                            ? loaded.getName().substring(loaded.getName().lastIndexOf('.') + 1)
                            : loaded.getName())
                    .toList();
            return ": no such class is loaded"
                    + NearestNames.suggest(selector.type().text(), names);
        }
        for (Class<?> type : named) {
            if (selected.selection().mayHaveMethodsIn(type.getName(), ProbeExclusions.isJdk(type.getClassLoader()))) {
                return reasonWithin(type, selector);
            }
        }
        Class<?> first = named.get(0);
        String obstacle = ProbeExclusions.obstacle(first.getName());
        if (obstacle != null) {
            return ": " + obstacle;
        }
        return ProbeExclusions.isJdk(first.getClassLoader())
                ? ": a class of the JDK needs its package, as in " + first.getName()
                : ": it is excluded";
    }

    private String reasonWithin(Class<?> loaded, MethodSelector selector) {
        List<String> overloads = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Class<?> owner : ClassHierarchy.lineageOf(loaded)) {
            ClassNode type = new ClassFiles(owner.getClassLoader()).read(owner.getName(), ClassReader.SKIP_CODE);
            if (type == null) {
                return ": the class file of " + owner.getName() + " cannot be read; name a class that has the code";
            }
            boolean isOwn = owner == loaded || (loaded.isInterface() && selector.matchesImplementations());
            for (MethodNode method : type.methods) {
                String name = SelectorMatcher.nameOf(method);
                if (isOwn && !name.contains("<")) {
                    names.add(name);
                }
                if (!selector.method().glob().matches(name)) {
                    continue;
                }
                boolean fits = SelectorMatcher.matchesParameters(selector, method);
                String obstacle = ProbeExclusions.obstacle(method);
                if (fits && ClassOutline.isAbstract(method) && Modifier.isAbstract(loaded.getModifiers())) {
                    return " with code: in " + loaded.getName() + " it is abstract" + implementations(loaded, selector);
                } else if (fits && isOwn && obstacle != null) {
                    return " with code: in " + loaded.getName() + " it is " + obstacle;
                } else if (isOwn) {
                    overloads.add(name + "(" + String.join(", ", SelectorMatcher.parametersOf(method)) + ")");
                } else if (fits && overloads.isEmpty() && owner != Object.class) {
                    return " that " + loaded.getName() + " declares itself; it inherits " + name + " from "
                            + owner.getName();
                }
            }
        }
        if (!overloads.isEmpty()) {
            return " that is not excluded; " + loaded.getName() + " has "
                    + String.join(", ", overloads.stream().limit(SHOWN).toList());
        }
        return " that " + loaded.getName() + " declares itself"
                + NearestNames.suggest(selector.method().text(), names);
    }

    private String implementations(Class<?> type, MethodSelector selector) {
        if (!selector.matchesImplementations()) {
            return "; to match its implementations, name that type in full";
        }
        List<Class<?>> all = Arrays.<Class<?>>stream(instrumentation.getAllLoadedClasses())
                .filter(loaded -> type.isAssignableFrom(loaded) && !Modifier.isAbstract(loaded.getModifiers()))
                .toList();
        List<String> names = all.stream()
                .filter(loaded -> !loaded.isHidden())
                .map(Class::getName)
                .sorted()
                .limit(SHOWN)
                .toList();
        if (!names.isEmpty()) {
            return ", and its implementations are excluded or cannot be probed: " + String.join(", ", names);
        } else if (all.isEmpty()) {
            return ", and no class that implements it is loaded";
        }
        String host = all.get(0).getName().replaceFirst("\\$\\$Lambda.*", "");
        return ", and only lambdas implement it; try " + host + "::lambda$*";
    }
}
