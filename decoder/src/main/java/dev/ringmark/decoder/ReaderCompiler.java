package dev.ringmark.decoder;

import dev.ringmark.decoder.ArrayReader.Content;
import dev.ringmark.decoder.IntegerReader.Role;
import dev.ringmark.decoder.StructReader.Member;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the types of one trace into readers, with every byte order and every reference to another field settled. */
final class ReaderCompiler {
    /** Named types can double at each level, so a small file could otherwise ask for any amount of memory. */
    private static final int MAX_FIELDS_IN_TRACE = 2_000_000;

    private static final int MAX_FIELDS_IN_SCOPE = 4096;

    private final boolean bigEndianTrace;
    private final boolean ringmark;
    private final FieldPaths paths = new FieldPaths();

    /** Scopes that never hold values at the same time, such as the fields of two events, share slots. */
    private final Deque<Integer> firstSlotOfScope = new ArrayDeque<>();

    private final Set<String> clocks = new HashSet<>();
    private Scope scope = Scope.PACKET_HEADER;
    private int nextSlot;
    private int slotCount;
    private int fieldsInTrace;
    private int fieldsInScope;

    ReaderCompiler(boolean bigEndianTrace, boolean ringmark) {
        this.bigEndianTrace = bigEndianTrace;
        this.ringmark = ringmark;
    }

    /** Compiles a scope, whose fields later scopes may refer to until it is left. */
    StructReader enter(Scope entered, Type.Struct type) {
        scope = entered;
        fieldsInScope = 0;
        firstSlotOfScope.push(nextSlot);
        List<Member> members = new ArrayList<>();
        paths.enter(entered, members);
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

    /** The clocks that time stamps have named since the last call; the empty string stands for one that named none. */
    Set<String> takeClocks() {
        Set<String> taken = new HashSet<>(clocks);
        clocks.clear();
        return taken;
    }

    private FieldReader compile(Type type, String name, int depth) {
        checkLimits(depth);
        if (type instanceof Type.Int integer) {
            return integer(integer, name, List.of());
        }
        if (type instanceof Type.Enumeration enumeration) {
            return integer(enumeration.container(), name, enumeration.labels());
        }
        if (type instanceof Type.Real real) {
            return new RealReader(real, isBigEndian(real.order()));
        }
        if (type instanceof Type.FixedArray array) {
            Content content = isCharacter(array.element()) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS;
            return new ArrayReader(compile(array.element(), "", depth + 1), content, array.length());
        }
        if (type instanceof Type.Sequence sequence) {
            Content text = ringmark ? Content.RINGMARK_TEXT : Content.TEXT_UP_TO_NUL;
            Content content = isCharacter(sequence.element()) ? text : Content.ELEMENTS;
            return new ArrayReader(
                    compile(sequence.element(), "", depth + 1), content, paths.resolve(sequence.length()));
        }
        if (type instanceof Type.Variant variant) {
            return variant(variant, name, depth);
        }
        if (type instanceof Type.Struct struct) {
            List<Member> members = new ArrayList<>();
            paths.enter(null, members);
            StructReader reader = struct(struct, members, depth);
            paths.leave();
            return reader;
        }
        return new StringReader();
    }

    private void checkLimits(int depth) {
        if (depth > Type.MAX_DEPTH) {
            throw new MetadataException("types are nested deeper than the limit of " + Type.MAX_DEPTH);
        }
        if (++fieldsInScope > MAX_FIELDS_IN_SCOPE) {
            throw new MetadataException("a structure has more fields than the limit of " + MAX_FIELDS_IN_SCOPE);
        }
        if (++fieldsInTrace > MAX_FIELDS_IN_TRACE) {
            throw new MetadataException("it declares more fields than the limit of " + MAX_FIELDS_IN_TRACE);
        }
    }

    private StructReader struct(Type.Struct type, List<Member> members, int depth) {
        for (Type.Member member : type.members()) {
            String name = shownName(member.name());
            FieldReader reader = compile(member.type(), name, depth + 1);
            if (ringmark && reader instanceof ArrayReader array) {
                hide(array.lengthField(), members);
            } else if (reader instanceof VariantReader variant) {
                hide(variant.nullTag(), members);
            }
            members.add(new Member(member.name(), name, reader));
        }
        return new StructReader(members, type.leastAlignment());
    }

    private static void hide(@Nullable IntegerReader helper, List<Member> members) {
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            if (member.reader().equals(helper)) {
                members.set(i, member.hidden());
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
            FieldReader reader = compile(option.type(), shownName(option.name()), depth + 1);
            // A label may leave out the option's underscore, unless another option has exactly that name.
            readers.put(option.name(), reader);
            readers.putIfAbsent(shownName(option.name()), reader);
        }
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
        List<VariantReader.Option> maybeNull = ringmark ? MaybeNull.recognize(options) : null;
        return new VariantReader(tag, maybeNull == null ? options : maybeNull, maybeNull != null);
    }

    private IntegerReader integer(Type.Int type, String name, List<Label> labels) {
        Role role = roleOf(type, name);
        if (role == Role.CLOCK) {
            String clock = type.clock();
            clocks.add(clock == null ? "" : clock);
        }
        int slot = nextSlot++;
        slotCount = Math.max(slotCount, nextSlot);
        return new IntegerReader(type, isBigEndian(type.order()), slot, role, labels, ringmark && isBoolean(labels));
    }

    private Role roleOf(Type.Int type, String name) {
        if (scope == Scope.EVENT_HEADER) {
            if (type.clock() != null || name.equals("timestamp")) {
                return Role.CLOCK;
            }
            return name.equals("id") ? Role.EVENT_ID : Role.NONE;
        }
        return scope == Scope.PACKET_CONTEXT && name.equals("timestamp_begin") ? Role.CLOCK : Role.NONE;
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

    private static String shownName(String declaredName) {
        return declaredName.startsWith("_") ? declaredName.substring(1) : declaredName;
    }
}
