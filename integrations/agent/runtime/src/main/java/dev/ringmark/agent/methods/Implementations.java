package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassHierarchy;
import dev.ringmark.agent.weaving.ClassOutline;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.filter.methods.MethodSelector;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the methods that implement the interfaces and abstract methods that selectors name. Thread-safe. */
final class Implementations {
    private final SelectorMatcher selection;
    private final List<MethodSelector> selectors;
    private final ClassHierarchy hierarchy = new ClassHierarchy();

    /**
     * @param owner has the method's code. It may be a superclass that does not implement the named type.
     * @param group the same for all implementations that may wrap each other
     */
    record Match(
            ClassOutline owner, MethodNode method, NamedType named, NamedType.Declaration declared, String group) {}

    Implementations(SelectorMatcher selection) {
        this.selection = selection;
        selectors = selection.selectors().stream()
                .filter(MethodSelector::matchesImplementations)
                .toList();
    }

    /** Tests for a loaded class that is a named type or has one as a supertype. It reads no file. For one thread. */
    Predicate<Class<?>> loadedSubtypes() {
        Map<Class<?>, Boolean> known = new HashMap<>();
        return loaded -> {
            boolean isSubtype = !selectors.isEmpty() && isSubtype(loaded, known);
            if (isSubtype) {
                hierarchy.remember(loaded);
            }
            return isSubtype;
        };
    }

    /** The same test for a class that is being defined. */
    boolean isSubtype(String className, byte[] file, ClassFiles files) {
        if (selectors.stream().allMatch(selector -> namesConcreteClass(selector, files))) {
            return false;
        }
        hierarchy.remember(className, new ClassReader(file), files);
        return hierarchy.lineageOf(className, files).stream().anyMatch(this::isNamed);
    }

    /** Whether the selectors name methods of this very type that stand for their implementations. */
    boolean areSelectedOf(String className, ClassFiles files) {
        return !namedAmong(Set.of(className), files).isEmpty();
    }

    /** The selected implementations that a class has, whether it declares or inherits them. */
    List<Match> in(ClassNode type, ClassFiles files) {
        Set<String> lineage = hierarchy.lineageOf(SelectorMatcher.nameOf(type), files);
        hierarchy.remember(ClassOutline.of(type), files);
        List<NamedType> namedTypes = namedAmong(lineage, files);
        if (namedTypes.isEmpty()) {
            return List.of();
        }
        List<ClassOutline> outlines = lineage.stream()
                .map(name -> hierarchy.outlineOf(name, files))
                .filter(Objects::nonNull)
                .toList();
        List<Match> matches = new ArrayList<>();
        for (NamedType named : namedTypes) {
            for (NamedType.Declaration declared : named.methods()) {
                String group = groupOf(named, declared.method().name, namedTypes);
                Set<String> signatures = signaturesOf(declared.method(), outlines);
                for (ClassOutline owner : outlines) {
                    List<MethodNode> methods = owner.type().methods.stream()
                            .filter(method -> method.name.equals(declared.method().name)
                                    && signatures.contains(method.name + method.desc))
                            .toList();
                    methods.forEach(method -> matches.add(new Match(owner, method, named, declared, group)));
                    if (!methods.isEmpty()) {
                        break;
                    }
                }
            }
        }
        return List.copyOf(matches);
    }

    /** Its name and descriptor, and those that bridges lead to from there, as generic and covariant overrides have. */
    private static Set<String> signaturesOf(MethodNode declared, List<ClassOutline> lineage) {
        Set<String> signatures = new HashSet<>();
        List<String> descriptors = new ArrayList<>(List.of(declared.desc));
        for (int i = 0; i < descriptors.size(); i++) {
            String signature = declared.name + descriptors.get(i);
            if (signatures.add(signature)) {
                for (ClassOutline type : lineage) {
                    String target = type.bridges().get(signature);
                    if (target != null) {
                        descriptors.add(target);
                    }
                }
            }
        }
        return signatures;
    }

    /** By the most general type, so that naming both Statement and PreparedStatement gives a call one span. */
    private static String groupOf(NamedType named, String methodName, List<NamedType> all) {
        NamedType general = all.stream()
                .filter(other -> named.lineage().contains(other.name()) && other.hasMethodNamed(methodName))
                .min(Comparator.<NamedType>comparingInt(other -> other.lineage().size())
                        .thenComparing(NamedType::name))
                .orElse(named);
        return general.name() + "::" + methodName;
    }

    private List<NamedType> namedAmong(Set<String> classNames, ClassFiles files) {
        List<NamedType> found = new ArrayList<>();
        for (String name : classNames) {
            ClassOutline type = isNamed(name) ? hierarchy.outlineOf(name, files) : null;
            if (type != null && type.isAbstract()) {
                found.add(NamedType.of(type, selection, hierarchy, files));
            }
        }
        found.removeIf(named -> named.methods().isEmpty());
        return found;
    }

    private boolean isSubtype(Class<?> loaded, Map<Class<?>, Boolean> known) {
        Boolean isSubtype = known.get(loaded);
        if (isSubtype == null) {
            isSubtype = Modifier.isAbstract(loaded.getModifiers()) && isNamed(loaded.getName());
            for (Class<?> parent : ClassHierarchy.parentsOf(loaded)) {
                isSubtype |= isSubtype(parent, known);
            }
            known.put(loaded, isSubtype);
        }
        return isSubtype;
    }

    private boolean isNamed(String className) {
        for (MethodSelector selector : selectors) {
            if (selector.type().matchesType(className)
                    && (!JdkClasses.contains(className) || selector.type().namesPackageOf(className))) {
                return true;
            }
        }
        return false;
    }

    /** The usual case, in which the supertypes of the classes that load need not be read. */
    private boolean namesConcreteClass(MethodSelector selector, ClassFiles files) {
        String name = selector.type().text();
        ClassOutline type = name.contains(".") && !name.contains("*") ? hierarchy.outlineOf(name, files) : null;
        return type != null && !type.isAbstract();
    }
}
