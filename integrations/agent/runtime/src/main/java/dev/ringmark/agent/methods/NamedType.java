package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassHierarchy;
import dev.ringmark.agent.weaving.ClassOutline;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.filter.methods.MethodSelector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.MethodNode;

/**
 * An interface or abstract class that selectors name.
 *
 * @param lineage itself and its supertypes
 * @param methods those whose implementations are selected, which it declares or inherits
 */
record NamedType(String name, Set<String> lineage, List<Declaration> methods) {
    record Declaration(MethodNode method, List<MethodSelector> selectors) {}

    /** All of an interface's methods stand for their implementations, but only the abstract ones of a class. */
    static NamedType of(ClassOutline type, SelectorMatcher selection, ClassHierarchy hierarchy, ClassFiles files) {
        Set<String> lineage = hierarchy.lineageOf(type.name(), files);
        Set<String> overridden = new HashSet<>();
        List<Declaration> methods = new ArrayList<>();
        for (String name : lineage) {
            ClassOutline ancestor = hierarchy.outlineOf(name, files);
            if (ancestor == null || (type.isInterface() && !ancestor.isInterface())) {
                continue;
            }
            for (MethodNode method : ancestor.type().methods) {
                if (overridden.add(method.name + method.desc)
                        && (type.isInterface() || ClassOutline.isAbstract(method))) {
                    List<MethodSelector> selectors =
                            selection.selectorsOf(type.type(), method, JdkClasses.contains(type.name()));
                    if (selectors.stream().anyMatch(MethodSelector::matchesImplementations)) {
                        methods.add(new Declaration(method, selectors));
                    }
                }
            }
            overridden.addAll(ancestor.bridges().keySet());
        }
        return new NamedType(type.name(), lineage, methods);
    }

    boolean hasMethodNamed(String methodName) {
        return methods.stream().anyMatch(declared -> declared.method().name.equals(methodName));
    }

    boolean hasAbstractMethodFor(MethodSelector selector) {
        return methods.stream()
                .anyMatch(declared -> ClassOutline.isAbstract(declared.method())
                        && declared.selectors().contains(selector));
    }
}
