package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.ArrayReader.Content;
import dev.ringmark.decoder.fields.FieldPaths;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.IntegerReader.Role;
import dev.ringmark.decoder.fields.LabelTable;
import dev.ringmark.decoder.fields.NullableReaders;
import dev.ringmark.decoder.fields.RealReader;
import dev.ringmark.decoder.fields.Scope;
import dev.ringmark.decoder.fields.StringReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.fields.StructReader.Member;
import dev.ringmark.decoder.fields.VariantReader;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the types of one trace into readers, with every byte order and every reference to another field resolved. */
final class ReaderCompiler {
    private static final int MAX_FIELDS_IN_SCOPE = 4096;
    private static final int NAME_CHARS_PER_DECLARATION = 256;
    private static final String ENVIRONMENT_PREFIX = "env.";

    final MetadataBudget budget = new MetadataBudget();

    private final boolean bigEndianTrace;
    private final Environment environment;
    private final boolean ringmark;
    private final FieldPaths paths = new FieldPaths(budget);
    private final IdentityHashMap<Type.Enumeration, LabelTable> labelTables = new IdentityHashMap<>();

    /** Scopes that never hold values at the same time, such as the fields of two events, share slots. */
    private final Deque<Integer> firstSlotOfScope = new ArrayDeque<>();

    private @Nullable String clock;
    private Scope scope = Scope.PACKET_HEADER;
    private int nextSlot;
    private int slotCount;
    private int fieldsInScope;

    ReaderCompiler(boolean bigEndianTrace, Environment environment) {
        this.bigEndianTrace = bigEndianTrace;
        this.environment = environment;
        ringmark = environment.isRingmark();
    }

    /** Names the stream's clock. Fields that are mapped to another are plain integers. */
    void useClock(@Nullable String name) {
        clock = name;
    }

    /** Compiles a scope, whose fields later scopes may refer to until it is left. */
    StructReader enter(Scope entered, Type.Struct type) {
        scope = entered;
        fieldsInScope = 0;
        firstSlotOfScope.push(nextSlot);
        List<Member> members = new ArrayList<>();
        paths.enter(entered, "", members);
        return struct(type, members, 0);
    }

    void leave(int scopes) {
        for (int i = 0; i < scopes; i++) {
            paths.leave();
            nextSlot = firstSlotOfScope.pop();
        }
    }

    int slotCount() {
        return slotCount;
    }

    /** The number of fields, including nested ones, in the scope that was entered last. */
    int fieldsInScope() {
        return fieldsInScope;
    }

    /** The name is as declared. That of a variant's option follows the variant's, after a dot. */
    private FieldReader compile(Type type, String name, int depth) {
        checkLimits(name, depth);
        if (type instanceof Type.Int integer) {
            return integer(integer, name, null);
        }
        if (type instanceof Type.Enumeration enumeration) {
            return integer(enumeration.container(), name, labelsOf(enumeration));
        }
        if (type instanceof Type.Real real) {
            return new RealReader(real, isBigEndian(real.order()));
        }
        if (type instanceof Type.FixedArray array) {
            return array(array.element(), array.length(), name, depth);
        }
        if (type instanceof Type.Sequence sequence) {
            return sequence(sequence, name, depth);
        }
        if (type instanceof Type.Variant variant) {
            return variant(variant, name, depth);
        }
        if (type instanceof Type.Struct struct) {
            List<Member> members = new ArrayList<>();
            paths.enter(null, name, members);
            StructReader reader = struct(struct, members, depth);
            paths.leave();
            return reader;
        }
        return new StringReader();
    }

    private void checkLimits(String name, int depth) {
        if (depth > Type.MAX_DEPTH) {
            throw new MetadataException("types are nested deeper than the limit of " + Type.MAX_DEPTH);
        }
        if (++fieldsInScope > MAX_FIELDS_IN_SCOPE) {
            throw new MetadataException("a structure has more fields than the limit of " + MAX_FIELDS_IN_SCOPE);
        }
        budget.declare(1 + name.length() / NAME_CHARS_PER_DECLARATION);
    }

    private ArrayReader array(Type element, long length, String name, int depth) {
        Content content = isCharacter(element) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS;
        return new ArrayReader(element(element, name, depth), content, length);
    }

    private ArrayReader sequence(Type.Sequence type, String name, int depth) {
        String path = type.length();
        long constant = path.startsWith(ENVIRONMENT_PREFIX)
                ? environment.number(path.substring(ENVIRONMENT_PREFIX.length()))
                : -1;
        if (constant >= 0) {
            return array(type.element(), constant, name, depth);
        }
        Content text = ringmark ? Content.RINGMARK_TEXT : Content.TEXT_UP_TO_NUL;
        Content content = isCharacter(type.element()) ? text : Content.ELEMENTS;
        return new ArrayReader(element(type.element(), name, depth), content, paths.resolve(path));
    }

    /**
     * Only structures inherit the array's name, for paths to their members: elements of an array named id are not ids.
     */
    private FieldReader element(Type type, String name, int depth) {
        return compile(type, type instanceof Type.Struct ? name : "", depth + 1);
    }

    private StructReader struct(Type.Struct type, List<Member> members, int depth) {
        Set<String> declared = new HashSet<>();
        for (Type.Member member : type.members()) {
            declared.add(member.name());
        }
        for (Type.Member member : type.members()) {
            FieldReader reader = compile(member.type(), member.name(), depth + 1);
            if (ringmark && reader instanceof ArrayReader array) {
                hide(array.lengthField(), members);
            } else if (reader instanceof VariantReader variant) {
                hide(variant.nullTag(), members);
            }
            // Of a and _a, the second keeps its underscore, as no two values may have one name.
            boolean clashes = keepsName(member.name(), declared);
            members.add(new Member(member.name(), clashes ? member.name() : shownName(member.name()), reader));
        }
        return new StructReader(members, type.leastAlignment());
    }

    private static boolean keepsName(String name, Set<String> declared) {
        String rest = name;
        while (rest.startsWith("_") && declared.contains(rest.substring(1))) {
            rest = rest.substring(1);
        }
        return !rest.startsWith("_");
    }

    private void hide(@Nullable IntegerReader helper, List<Member> members) {
        for (int i = members.size() - 1; helper != null && i >= 0; i--) {
            budget.search(1);
            if (members.get(i).reader().equals(helper)) {
                members.set(i, members.get(i).hidden());
                return;
            }
        }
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
        List<VariantReader.Option> maybeNull = ringmark ? NullableReaders.recognize(options) : null;
        return new VariantReader(tag, maybeNull == null ? options : maybeNull, maybeNull != null);
    }

    private LabelTable labelsOf(Type.Enumeration type) {
        LabelTable table = labelTables.get(type);
        if (table == null) {
            table = new LabelTable(type.labels(), type.container().signed());
            labelTables.put(type, table);
        }
        return table;
    }

    private IntegerReader integer(Type.Int type, String name, @Nullable LabelTable labels) {
        int slot = nextSlot++;
        slotCount = Math.max(slotCount, nextSlot);
        Role role = roleOf(type, shownName(name.substring(name.lastIndexOf('.') + 1)));
        boolean isBoolean = ringmark && labels != null && isBoolean(labels.labels);
        return new IntegerReader(type, isBigEndian(type.order()), slot, role, labels, isBoolean);
    }

    private Role roleOf(Type.Int type, String name) {
        String mapped = type.clock();
        boolean ofStream = mapped != null && mapped.equals(clock);
        boolean advances = switch (scope) {
            case PACKET_HEADER -> false;
            case PACKET_CONTEXT -> name.equals("timestamp_begin") && (ofStream || mapped == null);
            case EVENT_HEADER -> ofStream || (mapped == null && name.equals("timestamp"));
            default -> ofStream;
        };
        if (advances) {
            return Role.CLOCK;
        }
        return scope == Scope.EVENT_HEADER && name.equals("id") ? Role.EVENT_ID : Role.NONE;
    }

    private boolean isBigEndian(Type.Endianness order) {
        return order == Type.Endianness.NATIVE ? bigEndianTrace : order == Type.Endianness.BIG;
    }

    private static boolean isCharacter(Type type) {
        return type instanceof Type.Int integer
                && integer.character()
                && integer.bits() == Byte.SIZE
                && integer.alignment() == Byte.SIZE;
    }

    private static boolean isBoolean(List<Label> labels) {
        return labels.size() == 2
                && labels.get(0).isOnly("false", 0)
                && labels.get(1).isOnly("true", 1);
    }

    static String shownName(String declaredName) {
        return declaredName.startsWith("_") ? declaredName.substring(1) : declaredName;
    }
}
