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
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of one definition in order. As at run time, the later of two wins. */
final class AttributeCheck {
    private static final String LEVEL = "dev.ringmark.Level";
    private static final String ATTRIBUTE = "dev.ringmark.Attribute";

    private final Javac javac;
    private final Constants constants;
    private final boolean ofMarker;
    private final @Nullable List<Field> fields;
    private final Map<String, String> units = new LinkedHashMap<>();
    private final Map<String, TreePath> unitPlaces = new LinkedHashMap<>();
    private final Set<Aspect> unknown = EnumSet.noneOf(Aspect.class);
    private EventLevel level = EventLevel.INFO;
    private String description = "";
    private List<String> operation = List.of();
    private @Nullable TreePath operationPlace;
    private @Nullable Duration threshold;
    private GivenResult result = GivenResult.NONE;

    /** The fields are null if they are not known. */
    AttributeCheck(Javac javac, Constants constants, boolean ofMarker, @Nullable List<Field> fields) {
        this.javac = javac;
        this.constants = constants;
        this.ofMarker = ofMarker;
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
                && (method.isVarArgs()
                        || method.getParameters().size() == call.getArguments().size())) {
            addCall(method, Javac.children(path, call.getArguments()), argument);
        } else if (Javac.bare(argument).getLeaf() instanceof NewArrayTree array && array.getInitializers() != null) {
            Javac.children(path, array.getInitializers()).forEach(this::add);
        } else if (Javac.nameOf(javac.trees().getTypeMirror(path)).equals(LEVEL)) {
            unknown.add(Aspect.LEVEL);
        } else {
            unknown.addAll(EnumSet.allOf(Aspect.class));
            // It may be another operation, which would win.
            operation = List.of();
        }
    }

    /**
     * The argument to blame if {@link #applyTo} throws, or null for the last. A unit or an operation may come before
     * the result that declares its field.
     */
    @Nullable
    TreePath argumentToBlame() {
        List<String> names = fieldNames();
        for (Map.Entry<String, TreePath> unit : unitPlaces.entrySet()) {
            if (knowsAllFields() && !names.contains(unit.getKey())) {
                return unit.getValue();
            }
        }
        return knowsAllFields() && !operation.isEmpty() && names.size() <= EventType.MAX_FIELDS ? operationPlace : null;
    }

    /** Throws {@link IllegalArgumentException} for a unit or operation that names a wrong field, and for too many fields. */
    EventType applyTo(EventType plain) {
        Map<String, String> applied = new LinkedHashMap<>(units);
        if (!knowsAllFields()) {
            applied.keySet().retainAll(fieldNames());
        }
        return new EventType(
                        plain.id(), plain.name(), plain.format(), plain.fields(), level, description, result.result())
                .withUnits(applied)
                .withOperation(knowsAllFields() ? operation : List.of());
    }

    /** The last result attribute whose argument is constant. */
    GivenResult result() {
        return result;
    }

    @Nullable
    Duration threshold() {
        return threshold;
    }

    Set<Aspect> unknown() {
        return unknown;
    }

    private void addCall(ExecutableElement method, List<TreePath> arguments, TreePath place) {
        String name = method.getSimpleName().toString();
        arguments.forEach(argument -> DefineCheck.refuseNull(argument, "the " + name));
        switch (name) {
            case "description" -> {
                String text = constants.text(arguments.get(0));
                description = new EventType(0, "?", "", List.of(), level, text == null ? "" : text).description();
                setKnown(Aspect.DESCRIPTION, text != null);
            }
            case "unit" -> addUnit(constants.text(arguments.get(0)), constants.text(arguments.get(1)), place);
            case "operation" -> {
                operation = constantNames(arguments);
                operationPlace = place;
            }
            case "result" ->
                addResult(
                        arguments.get(0),
                        Javac.nameOf(method.getParameters().get(0).asType()).equals(String.class.getName()));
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

    /** Those of the arguments of a varargs call, or of the array that is written in their place. */
    private List<String> constantNames(List<TreePath> arguments) {
        List<String> names = new ArrayList<>();
        for (TreePath argument : arguments) {
            DefineCheck.refuseNull(argument, "a field of the operation");
            TreePath bare = Javac.bare(argument);
            String name = constants.text(argument);
            if (name != null) {
                names.add(name);
            } else if (bare.getLeaf() instanceof NewArrayTree array && array.getInitializers() != null) {
                names.addAll(constantNames(Javac.children(bare, array.getInitializers())));
            }
        }
        return names;
    }

    private void addResult(TreePath argument, boolean isFormat) {
        if (isFormat != ofMarker) {
            throw new IllegalArgumentException(
                    ofMarker
                            ? "a marker's result is a format, not a record class"
                            : "a tracepoint's result is a record class, not a format");
        }
        List<Field> earlier = fields == null ? List.of() : fields;
        String format = isFormat ? constants.text(argument) : null;
        MirroredType record = isFormat ? null : MirroredType.recordNamedBy(javac, argument);
        result = format != null
                ? GivenResult.ofFormat(format, earlier)
                : record != null ? GivenResult.ofRecord(record, earlier) : GivenResult.NONE;
        setKnown(Aspect.RESULT, format != null || record != null);
    }

    private void addUnit(@Nullable String field, @Nullable String unit, TreePath place) {
        if (field == null || unit == null) {
            unknown.add(Aspect.UNITS);
        }
        if (field != null) {
            units.put(field, unit == null ? "" : unit);
            unitPlaces.put(field, place);
            // Throws for a wrong unit.
            var unused = new Field(field, FieldType.TEXT, unit == null ? "" : unit);
        }
    }

    private boolean knowsAllFields() {
        return fields != null && !unknown.contains(Aspect.RESULT);
    }

    private List<String> fieldNames() {
        return Stream.concat(fields == null ? Stream.empty() : fields.stream(), result.result().fields().stream())
                .map(Field::name)
                .toList();
    }

    private void setKnown(Aspect aspect, boolean known) {
        if (known) {
            unknown.remove(aspect);
        } else {
            unknown.add(aspect);
        }
    }
}
