package dev.ringmark.decoder.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.ArrayReader.Content;
import dev.ringmark.decoder.fields.BitMapReader;
import dev.ringmark.decoder.fields.FieldLocator;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.IntegerReader.Role;
import dev.ringmark.decoder.fields.LabelTable;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.fields.VariantReader;
import dev.ringmark.decoder.fields.VariantReader.Kind;
import dev.ringmark.decoder.fields.WideTextReader;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.IntegerRange;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules of CTF 2: fields refer to each other by locations, and declare their roles. */
final class Ctf2Compiler extends ReaderCompiler {
    private static final LabelTable BOOLEAN =
            new LabelTable(List.of(new Label("false", 0, 0), new Label("true", 1, -1)), false);

    private final FieldLocator locator = new FieldLocator(paths, budget);
    private int enclosingArrays;

    Ctf2Compiler(TraceClass trace, Environment environment) {
        super(trace, environment);
    }

    @Override
    @Nullable
    IntegerReader withRole(StructReader root, FieldRole role) {
        return FieldLocator.withRole(root, role);
    }

    @Override
    FieldReader compileOwn(Type type, String name, int depth) {
        if (type instanceof Type.Bool bool) {
            return new IntegerReader(
                    bool.container(), isBigEndian(bool.container().order()), newSlot(), Role.NONE, BOOLEAN, true);
        }
        if (type instanceof Type.BitMap map) {
            return new BitMapReader(integer(map.container(), name, null), map.flags());
        }
        if (type instanceof Type.DynamicArray) {
            return array(type, Content.ELEMENTS, name, depth);
        }
        if (type instanceof Type.Blob blob) {
            checkRoles(blob.roles());
            return array(blob.array(), blob.roles().isEmpty() ? Content.BLOB : Content.UUID, name, depth);
        }
        if (type instanceof Type.SizedText text) {
            boolean ownText = ringmark && text.array() instanceof Type.DynamicArray;
            ArrayReader bytes =
                    array(text.array(), ownText ? Content.RINGMARK_TEXT : Content.TEXT_UP_TO_NUL, name, depth);
            return text.encoding().equals(UTF_8) ? bytes : new WideTextReader(text.encoding(), bytes);
        }
        if (type instanceof Type.Choice choice) {
            return choice(choice, name, depth);
        }
        return optional((Type.OptionalField) type, name, depth);
    }

    @Override
    FieldReader element(Type type, String arrayName, int depth) {
        enclosingArrays++;
        FieldReader reader = compile(type, arrayName, depth + 1);
        enclosingArrays--;
        return reader;
    }

    @Override
    Role roleOf(Type.Int type, String name) {
        Set<FieldRole> roles = type.roles();
        checkRoles(roles);
        if (roles.contains(FieldRole.EVENT_ID)) {
            return roles.contains(FieldRole.TIME) ? Role.EVENT_ID_AND_CLOCK : Role.EVENT_ID;
        }
        return roles.contains(FieldRole.TIME) ? Role.CLOCK : Role.NONE;
    }

    @Override
    String memberName(String declaredName, Set<String> siblings) {
        return declaredName;
    }

    private ArrayReader array(Type type, Content content, String name, int depth) {
        if (type instanceof Type.FixedArray fixed) {
            return fixedArray(fixed, content, name, depth);
        }
        Type.DynamicArray dynamic = (Type.DynamicArray) type;
        IntegerReader length = locator.length(dynamic.length());
        return new ArrayReader(element(dynamic.element(), name, depth), content, length, dynamic.leastAlignment());
    }

    private VariantReader choice(Type.Choice type, String name, int depth) {
        IntegerReader selector = locator.selector(type.selector(), false);
        List<VariantReader.Option> options = new ArrayList<>();
        for (Type.Option option : type.options()) {
            budget.declare(option.ranges().size() - 1L);
            FieldReader reader = compile(option.type(), name, depth + 1);
            for (Label label : IntegerRange.labels(option.name(), option.ranges(), selector.signed)) {
                options.add(new VariantReader.Option(label, reader));
            }
        }
        if (options.isEmpty()) {
            throw new MetadataException("no value of " + type.selector() + " chooses an option of the variant " + name);
        }
        return variant(selector, options);
    }

    private VariantReader optional(Type.OptionalField type, String name, int depth) {
        boolean byBoolean = type.ranges().isEmpty();
        IntegerReader selector = locator.selector(type.selector(), byBoolean);
        budget.declare(type.ranges().size());
        FieldReader value = compile(type.type(), name, depth + 1);
        List<VariantReader.Option> options = new ArrayList<>();
        for (Label label :
                byBoolean ? BOOLEAN.labels.subList(1, 2) : IntegerRange.labels(name, type.ranges(), selector.signed)) {
            options.add(new VariantReader.Option(label, value));
        }
        return new VariantReader(selector, options, Kind.OPTIONAL, value, newSlot());
    }

    private void checkRoles(Set<FieldRole> roles) {
        for (FieldRole role : roles) {
            if (!role.isAllowedIn(scope())) {
                throw new MetadataException("the role " + role.label + " is not allowed in the "
                        + scope().name().toLowerCase(Locale.ROOT).replace('_', ' '));
            }
            if (enclosingArrays > 0) {
                throw new MetadataException("the role " + role.label + " is inside an array, which is not supported");
            }
            if ((role == FieldRole.TIME || role == FieldRole.END_TIME) && clock() == null) {
                throw new MetadataException("the role " + role.label + " needs a default-clock-class-id");
            }
        }
    }
}
