package dev.ringmark.compiler;

import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListedEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** What one top-level class does with markers and tracepoints. */
final class ScannedClass {
    /** What an expression evaluates to. */
    sealed interface Value {
        Value UNKNOWN = new Unknown();
    }

    record Unknown() implements Value {}

    record Made(ClassList.Defined defined) implements Value {}

    /** The value of a variable, with its key in the event list if it is a field. */
    record Read(VariableElement variable, String key) implements Value {}

    /** A span of that marker or tracepoint. */
    record Begun(Value event) implements Value {}

    enum Method {
        MARK,
        SPAN,
        END
    }

    /** A call, or a reference to the method. */
    record Call(TreePath path, Value receiver, Method method) {}

    record Definition(ListedEvent event, TreePath path, int line) {}

    private final String name;
    private final TreePath path;
    private final List<Definition> definitions = new ArrayList<>();
    private final List<Integer> dynamicLines = new ArrayList<>();
    private final Map<Read, Value> variables = new HashMap<>();
    private final Set<String> spans = new HashSet<>();
    private final List<Call> calls = new ArrayList<>();

    ScannedClass(String name, TreePath path) {
        this.name = name;
        this.path = path;
    }

    String name() {
        return name;
    }

    TreePath path() {
        return path;
    }

    List<Definition> definitions() {
        return definitions;
    }

    void addDefinition(Definition definition) {
        definitions.add(definition);
    }

    void addDynamic(int line) {
        dynamicLines.add(line);
    }

    void addSpan(String event) {
        spans.add(event);
    }

    void addCall(Call call) {
        calls.add(call);
    }

    List<Call> takeCalls() {
        List<Call> taken = List.copyOf(calls);
        calls.clear();
        return taken;
    }

    /** A variable that is assigned two different values is not tracked. */
    void assign(Read variable, Value value) {
        variables.merge(variable, value, (first, second) -> first.equals(second) ? first : Value.UNKNOWN);
    }

    /** Follows this class's own variables, to a definition or to a variable that it does not set. */
    Value follow(Value value) {
        Value at = value;
        for (int steps = 0; steps <= variables.size(); steps++) {
            Value next = at instanceof Read read ? variables.get(read) : null;
            if (next == null) {
                return at;
            }
            at = next;
        }
        return Value.UNKNOWN;
    }

    /** The marker or tracepoint that a call is about. */
    Value eventOf(Call call) {
        if (call.method() != Method.END) {
            return call.receiver();
        }
        return follow(call.receiver()) instanceof Begun span ? span.event() : Value.UNKNOWN;
    }

    /** What other classes can know of this one's fields. */
    Map<String, ClassList.Binding> exportedFields() {
        Map<String, ClassList.Binding> fields = new HashMap<>();
        for (Read field : variables.keySet()) {
            if (field.key().isEmpty() || field.variable().getModifiers().contains(Modifier.PRIVATE)) {
                continue;
            }
            Value value = follow(field);
            if (value instanceof Made made) {
                fields.put(field.key(), made.defined());
            } else if (value instanceof Read other && !other.key().isEmpty()) {
                fields.put(field.key(), new ClassList.Alias(other.key()));
            }
        }
        return fields;
    }

    String place(int line) {
        return name + " (" + sourceFile() + ":" + line + ")";
    }

    ClassList toList() {
        List<ClassList.Definition> listed = definitions.stream()
                .map(definition -> new ClassList.Definition(definition.event(), definition.line()))
                .toList();
        return new ClassList(name, sourceFile(), listed, dynamicLines, exportedFields(), spans);
    }

    private String sourceFile() {
        String file = path.getCompilationUnit().getSourceFile().getName();
        return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
    }
}
