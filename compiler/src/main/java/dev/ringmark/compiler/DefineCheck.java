package dev.ringmark.compiler;

import com.sun.source.tree.MemberSelectTree;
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
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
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
        MirroredType record = isMarker ? null : recordOf(arguments.get(1));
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

            AttributeCheck attributes = new AttributeCheck(javac, constants, fields);
            for (TreePath attribute : arguments.subList(method.getParameters().size() - 1, arguments.size())) {
                blamed = attribute;
                attributes.add(attribute);
            }
            if (name == null || fields == null) {
                found.addDynamic(javac.lineOf(call));
            } else {
                EventType type = attributes.applyTo(plain);
                ListedEvent event = record == null || layout == null
                        ? ListedEvent.marker(type)
                        : ListedEvent.tracepoint(type, record.name(), probesOnly(layout));
                event = event.withThreshold(attributes.threshold()).withUnknown(attributes.unknown());
                found.addDefinition(new ScannedClass.Definition(event, call, javac.lineOf(call)));
            }
            return new ScannedClass.Made(new ClassList.Defined(name, format));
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

    /** A record is final, so any expression of type {@code Class<R>} names it. */
    private @Nullable MirroredType recordOf(TreePath argument) {
        if (javac.trees().getTypeMirror(argument) instanceof DeclaredType type
                && type.getTypeArguments().size() == 1
                && type.getTypeArguments().get(0) instanceof DeclaredType named
                && named.getKind() == TypeKind.DECLARED
                && (named.asElement().getKind() == ElementKind.RECORD || isClassLiteral(argument))) {
            return new MirroredType(javac, named);
        }
        return null;
    }

    private static boolean isClassLiteral(TreePath argument) {
        return argument.getLeaf() instanceof MemberSelectTree select
                && select.getIdentifier().contentEquals("class");
    }

    private static List<ListedEvent.Component> probesOnly(RecordLayout layout) {
        return layout.probesOnly().stream()
                .map(component -> new ListedEvent.Component(
                        component.name(), component.type().name()))
                .toList();
    }
}
