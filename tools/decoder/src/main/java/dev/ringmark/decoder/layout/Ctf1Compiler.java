package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.ArrayReader.Content;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.IntegerReader.Role;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.fields.VariantReader;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules of CTF 1.8: fields refer to each other by dotted paths, and their names say what they mean. */
final class Ctf1Compiler extends ReaderCompiler {
    private static final String ENVIRONMENT_PREFIX = "env.";

    private final Environment environment;

    Ctf1Compiler(TraceClass trace, Environment environment) {
        super(trace, environment);
        this.environment = environment;
    }

    static String shownName(String declaredName) {
        return declaredName.startsWith("_") ? declaredName.substring(1) : declaredName;
    }

    @Override
    @Nullable
    IntegerReader withRole(StructReader root, FieldRole role) {
        return root.integer(role.fieldName);
    }

    @Override
    FieldReader compileOwn(Type type, String name, int depth) {
        return type instanceof Type.Sequence sequence
                ? sequence(sequence, name, depth)
                : variant((Type.Variant) type, name, depth);
    }

    /** Only structures inherit the array's name, for paths to their members: elements of an array named id are not ids. */
    @Override
    FieldReader element(Type type, String arrayName, int depth) {
        return compile(type, type instanceof Type.Struct ? arrayName : "", depth + 1);
    }

    /** The name of a variant's option follows the variant's, after a dot. */
    @Override
    Role roleOf(Type.Int type, String path) {
        String name = shownName(path.substring(path.lastIndexOf('.') + 1));
        String mapped = type.clock();
        boolean ofStream = mapped != null && mapped.equals(clock());
        boolean advances = switch (scope()) {
            case PACKET_HEADER -> false;
            case PACKET_CONTEXT -> name.equals("timestamp_begin") && (ofStream || mapped == null);
            case EVENT_HEADER -> ofStream || (mapped == null && name.equals("timestamp"));
            default -> ofStream;
        };
        if (advances) {
            return Role.CLOCK;
        }
        return scope() == Scope.EVENT_HEADER && name.equals("id") ? Role.EVENT_ID : Role.NONE;
    }

    /** Of a and _a, the second keeps its underscore, as no two values may have one name. */
    @Override
    String memberName(String declaredName, Set<String> siblings) {
        String rest = declaredName;
        while (rest.startsWith("_") && siblings.contains(rest.substring(1))) {
            rest = rest.substring(1);
        }
        return rest.startsWith("_") ? shownName(declaredName) : declaredName;
    }

    private ArrayReader sequence(Type.Sequence type, String name, int depth) {
        String path = type.length();
        long constant = path.startsWith(ENVIRONMENT_PREFIX)
                ? environment.number(path.substring(ENVIRONMENT_PREFIX.length()))
                : -1;
        if (constant >= 0) {
            Content content = isCharacter(type.element()) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS;
            return fixedArray(new Type.FixedArray(type.element(), constant, 1), content, name, depth);
        }
        Content text = ringmark ? Content.RINGMARK_TEXT : Content.TEXT_UP_TO_NUL;
        Content content = isCharacter(type.element()) ? text : Content.ELEMENTS;
        return new ArrayReader(element(type.element(), name, depth), content, paths.resolve(path), 1);
    }

    private VariantReader variant(Type.Variant type, String name, int depth) {
        String tagPath = type.tag();
        if (tagPath == null) {
            throw new MetadataException("the variant " + name + " has no tag");
        }
        IntegerReader tag = paths.resolve(tagPath);
        Map<String, FieldReader> readers = new HashMap<>();
        for (Type.Member option : type.options()) {
            FieldReader reader = compile(option.type(), name + "." + option.name(), depth + 1);
            // A label may leave out the option's underscore, unless another option has exactly that name.
            readers.put(option.name(), reader);
            readers.putIfAbsent(shownName(option.name()), reader);
        }
        budget.search(tag.labels().size());
        List<VariantReader.Option> options = new ArrayList<>();
        for (Label label : tag.labels()) {
            FieldReader reader = readers.get(label.name());
            if (reader != null) {
                options.add(new VariantReader.Option(label, reader));
            }
        }
        if (options.isEmpty()) {
            throw new MetadataException("no label of " + tagPath + " names an option of the variant " + name);
        }
        budget.declare(Math.max(0, options.size() - type.options().size()));
        return variant(tag, options);
    }
}
