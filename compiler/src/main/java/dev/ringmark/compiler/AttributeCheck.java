package dev.ringmark.compiler;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ListedEvent.Aspect;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of one definition in order. As at run time, the later of two wins. */
final class AttributeCheck {
    private static final String LEVEL = "dev.ringmark.Level";
    private static final String ATTRIBUTE = "dev.ringmark.Attribute";

    private final Javac javac;
    private final Constants constants;
    private final @Nullable List<Field> fields;
    private final Map<String, String> units = new HashMap<>();
    private final Set<Aspect> unknown = EnumSet.noneOf(Aspect.class);
    private EventLevel level = EventLevel.INFO;
    private String description = "";
    private @Nullable Duration threshold;

    /** The fields are null if they are not known. */
    AttributeCheck(Javac javac, Constants constants, @Nullable List<Field> fields) {
        this.javac = javac;
        this.constants = constants;
        this.fields = fields;
    }

    /** Throws {@link IllegalArgumentException} if the recorder would refuse it. */
    void add(TreePath argument) {
        TreePath path = constants.initializerOf(argument);
        DefineCheck.refuseNull(path, "an attribute");
        VariableElement variable = javac.variableAt(path);
        if (variable != null && Javac.ownerOf(variable).equals(LEVEL)) {
            level = EventLevel.parse(variable.getSimpleName().toString());
            unknown.remove(Aspect.LEVEL);
        } else if (path.getLeaf() instanceof MethodInvocationTree call
                && javac.trees().getElement(path) instanceof ExecutableElement method
                && Javac.ownerOf(method).equals(ATTRIBUTE)
                && method.getParameters().size() == call.getArguments().size()) {
            addCall(method.getSimpleName().toString(), Javac.children(path, call.getArguments()));
        } else if (Javac.bare(argument).getLeaf() instanceof NewArrayTree array && array.getInitializers() != null) {
            Javac.children(path, array.getInitializers()).forEach(this::add);
        } else if (Javac.nameOf(javac.trees().getTypeMirror(path)).equals(LEVEL)) {
            unknown.add(Aspect.LEVEL);
        } else {
            unknown.addAll(EnumSet.allOf(Aspect.class));
        }
    }

    EventType applyTo(EventType plain) {
        return new EventType(plain.id(), plain.name(), plain.format(), plain.fields(), level, description)
                .withUnits(units);
    }

    @Nullable
    Duration threshold() {
        return threshold;
    }

    Set<Aspect> unknown() {
        return unknown;
    }

    private void addCall(String method, List<TreePath> arguments) {
        arguments.forEach(argument -> DefineCheck.refuseNull(argument, "the " + method));
        switch (method) {
            case "description" -> {
                String text = constants.text(arguments.get(0));
                description = new EventType(0, "?", "", List.of(), level, text == null ? "" : text).description();
                setKnown(Aspect.DESCRIPTION, text != null);
            }
            case "unit" -> addUnit(constants.text(arguments.get(0)), constants.text(arguments.get(1)));
            case "threshold" -> {
                threshold = constants.duration(arguments.get(0));
                if (threshold != null && threshold.isNegative()) {
                    throw new IllegalArgumentException("its threshold is negative");
                }
                setKnown(Aspect.THRESHOLD, threshold != null);
            }
            default -> unknown.addAll(EnumSet.allOf(Aspect.class));
        }
    }

    private void addUnit(@Nullable String field, @Nullable String unit) {
        if (field == null || unit == null) {
            unknown.add(Aspect.UNITS);
        }
        if (field != null) {
            units.put(field, unit == null ? "" : unit);
            // Throws for a wrong unit, and for a wrong field where the fields are known.
            var unused = new EventType(0, "?", "", fields == null ? List.of(new Field(field, FieldType.TEXT)) : fields)
                    .withUnits(Map.of(field, unit == null ? "" : unit));
        }
    }

    private void setKnown(Aspect aspect, boolean known) {
        if (known) {
            unknown.remove(aspect);
        } else {
            unknown.add(aspect);
        }
    }
}
