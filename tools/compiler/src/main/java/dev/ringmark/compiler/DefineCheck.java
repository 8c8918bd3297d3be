package dev.ringmark.compiler;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.format.tracepoint.RecordLayout;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/** Checks a call of {@code define} with the recorder's own rules, and notes what it defines. */
final class DefineCheck {
    private final Javac javac;
    private final Constants constants;
    private final ScannedClass found;

    DefineCheck(Javac javac, ScannedClass found) {
        this.javac = javac;
        this.found = found;
        constants = new Constants(javac);
    }

    ScannedClass.Value check(TreePath call) {
        List<TreePath> arguments = Javac.children(call, ((MethodInvocationTree) call.getLeaf()).getArguments());
        if (!(javac.trees().getElement(call) instanceof ExecutableElement method)
                || arguments.size() < method.getParameters().size() - 1) {
            return ScannedClass.Value.UNKNOWN;
        }
        boolean isMarker = Javac.ownerOf(method).equals(Javac.MARKER);
        String name = constants.text(arguments.get(0));
        String format = isMarker ? constants.text(arguments.get(1)) : null;
        MirroredType record = isMarker ? null : MirroredType.recordNamedBy(javac, arguments.get(1));
        String label = (isMarker ? "marker" : "tracepoint") + (name == null || name.isBlank() ? "" : " " + name);
        TreePath blamed = arguments.get(0);
        try {
            refuseNull(blamed, "the name");
            String checkedName = new EventType(0, name == null ? "?" : name, "", List.of()).name();

            blamed = arguments.get(1);
            refuseNull(blamed, isMarker ? "the format" : "the record class");
            RecordLayout layout = record == null ? null : RecordLayout.of(record);
            List<Field> fields =
                    format != null ? MarkerFormat.parse(format).fields() : layout != null ? layout.fields() : null;
            EventType plain =
                    new EventType(0, checkedName, format == null ? "" : format, fields == null ? List.of() : fields);

            AttributeCheck attributes = new AttributeCheck(javac, constants, isMarker, fields);
            for (TreePath attribute : arguments.subList(method.getParameters().size() - 1, arguments.size())) {
                blamed = attribute;
                attributes.add(attribute);
            }
            blamed = Objects.requireNonNullElse(attributes.argumentToBlame(), blamed);
            EventType type = attributes.applyTo(plain);
            GivenResult result = attributes.result();
            if (name == null || fields == null) {
                found.addDynamic(javac.lineOf(call));
            } else {
                ListedEvent event = record == null || layout == null
                        ? ListedEvent.marker(type)
                        : ListedEvent.tracepoint(
                                type, record.name(), result.type().recordClass(), probesOnly(layout, result.layout()));
                event = event.withThreshold(attributes.threshold()).withUnknown(attributes.unknown());
                found.addDefinition(new ScannedClass.Definition(event, call, javac.lineOf(call)));
            }
            boolean knowsResult = !attributes.unknown().contains(ListedEvent.Aspect.RESULT);
            return new ScannedClass.Made(new ClassList.Defined(name, format, knowsResult ? result.type() : null));
        } catch (IllegalArgumentException mistake) {
            javac.error(blamed, label + ": " + mistake.getMessage());
            return ScannedClass.Value.UNKNOWN;
        }
    }

    static void refuseNull(TreePath argument, String what) {
        if (Javac.bare(argument).getLeaf().getKind() == Tree.Kind.NULL_LITERAL) {
            throw new IllegalArgumentException(what + " is null");
        }
    }

    private static List<ListedEvent.Component> probesOnly(RecordLayout layout, @Nullable RecordLayout result) {
        return Stream.concat(
                        layout.probesOnly().stream(), result == null ? Stream.empty() : result.probesOnly().stream())
                .map(component -> new ListedEvent.Component(
                        component.name(), component.type().name()))
                .toList();
    }
}
