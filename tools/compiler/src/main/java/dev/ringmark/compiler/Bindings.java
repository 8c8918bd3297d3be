package dev.ringmark.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListedEvent;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Finds the definition behind a variable, in any source file of the compilation or in a compiled class. */
final class Bindings {
    private record Placed(ListedEvent event, String place) {}

    private final Javac javac;
    private final CompiledLists compiled;
    private final Map<TypeElement, ScannedClass> scanned = new HashMap<>();
    private final Map<TypeElement, Map<String, ClassList.Binding>> fields = new HashMap<>();
    private final Map<String, Placed> firstByName = new HashMap<>();

    Bindings(Javac javac, CompiledLists compiled) {
        this.javac = javac;
        this.compiled = compiled;
    }

    /** Scans a top-level class once, and reports its wrong definitions. Null if it is not compiled from source. */
    @Nullable
    ScannedClass scan(TypeElement type) {
        ScannedClass found = scanned.get(type);
        if (found == null) {
            TreePath path = javac.trees().getPath(type);
            if (path == null || !(path.getLeaf() instanceof ClassTree)) {
                return null;
            }
            found = ClassScanner.scan(javac, javac.binaryName(type), path);
            scanned.put(type, found);
            refuseSecondSignatures(found);
        }
        return found;
    }

    ClassList.@Nullable Defined resolve(ScannedClass.Value value, ScannedClass user) {
        ScannedClass.Value end = user.follow(value);
        if (end instanceof ScannedClass.Made made) {
            return made.defined();
        }
        if (!(end instanceof ScannedClass.Read read) || read.key().isEmpty()) {
            return null;
        }
        Set<String> seen = new HashSet<>();
        ClassList.Binding binding = bindingOf(Javac.topLevelOf(read.variable()), read.key(), user);
        while (binding instanceof ClassList.Alias alias && seen.add(alias.variable())) {
            binding = bindingOf(topLevelNamedIn(alias.variable()), alias.variable(), user);
        }
        return binding instanceof ClassList.Defined defined ? defined : null;
    }

    static String conflict(ListedEvent event, String place, ListedEvent other, String otherPlace) {
        return event.name() + " is defined as " + event.signature() + " in " + place + ", but as " + other.signature()
                + " in " + otherPlace + "; make them the same, or rename one";
    }

    private ClassList.@Nullable Binding bindingOf(@Nullable TypeElement type, String key, ScannedClass user) {
        if (type == null) {
            return null;
        }
        return fields.computeIfAbsent(type, unseen -> fieldsOf(type, user)).get(key);
    }

    private Map<String, ClassList.Binding> fieldsOf(TypeElement type, ScannedClass user) {
        ScannedClass source = scan(type);
        if (source != null) {
            return source.exportedFields();
        }
        try {
            ClassList list = compiled.find(type, user.path().getCompilationUnit());
            return list == null ? Map.of() : list.variables();
        } catch (IOException e) {
            javac.note(user.path(), "calls to the markers of " + type + " are not checked: " + e.getMessage());
            return Map.of();
        }
    }

    private @Nullable TypeElement topLevelNamedIn(String key) {
        return javac.elements().getTypeElement(key.split("[$#]", -1)[0]);
    }

    private void refuseSecondSignatures(ScannedClass found) {
        for (ScannedClass.Definition definition : found.definitions()) {
            ListedEvent event = definition.event();
            Placed own = new Placed(event, found.place(definition.line()));
            Placed first = firstByName.putIfAbsent(event.name(), own);
            if (first != null && first.event().contradicts(event)) {
                javac.error(definition.path(), conflict(event, own.place(), first.event(), first.place()));
            } else if (first != null && !first.event().isResultKnown()) {
                firstByName.put(event.name(), own);
            }
        }
    }
}
