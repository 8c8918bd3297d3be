package dev.ringmark.decoder.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.ArrayReader.Content;
import dev.ringmark.decoder.fields.FieldPaths;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.IntegerReader.Role;
import dev.ringmark.decoder.fields.LabelTable;
import dev.ringmark.decoder.fields.NullableReaders;
import dev.ringmark.decoder.fields.RealReader;
import dev.ringmark.decoder.fields.StringReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.fields.StructReader.Member;
import dev.ringmark.decoder.fields.VarIntReader;
import dev.ringmark.decoder.fields.VariantReader;
import dev.ringmark.decoder.fields.VariantReader.Kind;
import dev.ringmark.decoder.fields.WideTextReader;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the types of one trace into readers, with every byte order and every reference to another field resolved. It
 * handles the types that both versions of CTF have, and a subclass adds the types and rules of one version.
 */
abstract sealed class ReaderCompiler permits Ctf1Compiler, Ctf2Compiler {
    private static final int MAX_FIELDS_IN_SCOPE = 4096;
    private static final int NAME_CHARS_PER_DECLARATION = 256;

    final MetadataBudget budget = new MetadataBudget();
    final FieldPaths paths = new FieldPaths(budget);
    final boolean ringmark;

    private final boolean bigEndianTrace;
    private final IdentityHashMap<Type.Enumeration, LabelTable> labelTables = new IdentityHashMap<>();

    /** Scopes that never hold values at the same time, such as the fields of two events, share slots. */
    private final Deque<Integer> firstSlotOfScope = new ArrayDeque<>();

    private @Nullable String clock;
    private Scope scope = Scope.PACKET_HEADER;
    private int nextSlot;
    private int slotCount;
    private int fieldsInScope;

    ReaderCompiler(TraceClass trace, Environment environment) {
        bigEndianTrace = trace.bigEndian();
        ringmark = environment.isRingmark();
    }

    static ReaderCompiler of(TraceClass trace, Environment environment) {
        return trace.ctf2() ? new Ctf2Compiler(trace, environment) : new Ctf1Compiler(trace, environment);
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

    /** The slots that the scopes which are entered take. */
    int slotsInUse() {
        return nextSlot;
    }

    int slotCount() {
        return slotCount;
    }

    /** The number of fields, including nested ones, in the scope that was entered last. */
    int fieldsInScope() {
        return fieldsInScope;
    }

    /** The integer of a packet's header or context that has that role. */
    abstract @Nullable IntegerReader withRole(StructReader root, FieldRole role);

    /** Compiles a type that only this version has. */
    abstract FieldReader compileOwn(Type type, String name, int depth);

    abstract FieldReader element(Type type, String arrayName, int depth);

    abstract Role roleOf(Type.Int type, String name);

    /** The name to show for a member, given the names of all in its structure. */
    abstract String memberName(String declaredName, Set<String> siblings);

    final Scope scope() {
        return scope;
    }

    final @Nullable String clock() {
        return clock;
    }

    /** The name is as declared. */
    final FieldReader compile(Type type, String name, int depth) {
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
            return fixedArray(
                    array, isCharacter(array.element()) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS, name, depth);
        }
        if (type instanceof Type.Struct struct) {
            List<Member> members = new ArrayList<>();
            paths.enter(null, name, members);
            StructReader reader = struct(struct, members, depth);
            paths.leave();
            return reader;
        }
        if (type instanceof Type.Text text) {
            return text.encoding().equals(UTF_8) ? new StringReader(null) : new WideTextReader(text.encoding(), null);
        }
        return compileOwn(type, name, depth);
    }

    final ArrayReader fixedArray(Type.FixedArray type, Content content, String name, int depth) {
        return new ArrayReader(element(type.element(), name, depth), content, type.length(), type.leastAlignment());
    }

    final VariantReader variant(IntegerReader tag, List<VariantReader.Option> options) {
        List<VariantReader.Option> maybeNull = ringmark ? NullableReaders.recognize(options) : null;
        return maybeNull == null
                ? new VariantReader(tag, options, Kind.ANY, null, newSlot())
                : new VariantReader(
                        tag, maybeNull, Kind.NULLABLE, maybeNull.get(1).reader(), newSlot());
    }

    final IntegerReader integer(Type.Int type, String name, @Nullable LabelTable labels) {
        Role role = roleOf(type, name);
        if (type.packing() == Type.Packing.LEB128) {
            return new VarIntReader(type, newSlot(), role, labels);
        }
        boolean isBoolean = ringmark && labels != null && isBoolean(labels.labels);
        return new IntegerReader(type, isBigEndian(type.order()), newSlot(), role, labels, isBoolean);
    }

    final int newSlot() {
        slotCount = Math.max(slotCount, nextSlot + 1);
        return nextSlot++;
    }

    final boolean isBigEndian(Type.Endianness order) {
        return order == Type.Endianness.NATIVE ? bigEndianTrace : order == Type.Endianness.BIG;
    }

    static boolean isCharacter(Type type) {
        return type instanceof Type.Int integer
                && integer.character()
                && integer.bits() == Byte.SIZE
                && integer.alignment() == Byte.SIZE;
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

    private StructReader struct(Type.Struct type, List<Member> members, int depth) {
        Set<String> declared = new HashSet<>();
        for (Type.Member member : type.members()) {
            declared.add(member.name());
        }
        for (Type.Member member : type.members()) {
            FieldReader reader = compile(member.type(), member.name(), depth + 1);
            if (ringmark && reader instanceof ArrayReader array) {
                hide(array.lengthField(), members);
            } else if (ringmark
                    && reader instanceof StringReader
                    && formerLength(member, members) instanceof IntegerReader length) {
                reader = new StringReader(length);
                hide(length, members);
            } else if (reader instanceof VariantReader variant) {
                hide(variant.nullTag(), members);
            }
            Member compiled = new Member(member.name(), memberName(member.name(), declared), reader);
            members.add(hasRole(member.type()) ? compiled.hidden() : compiled);
        }
        return new StructReader(members, type.leastAlignment());
    }

    /** In a conversion by Babeltrace, the field before a string that was Ringmark's text. Otherwise null. */
    private @Nullable FieldReader formerLength(Type.Member text, List<Member> earlier) {
        Member before = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        String name = "_" + memberName(text.name(), Set.of()) + "_length";
        return before != null && before.name() != null && before.name().startsWith(name) ? before.reader() : null;
    }

    private static boolean hasRole(Type type) {
        Type stored = type instanceof Type.Enumeration enumeration ? enumeration.container() : type;
        return stored instanceof Type.Int integer && !integer.roles().isEmpty();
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

    private LabelTable labelsOf(Type.Enumeration type) {
        LabelTable table = labelTables.get(type);
        if (table == null) {
            table = new LabelTable(type.labels(), type.container().signed());
            labelTables.put(type, table);
        }
        return table;
    }

    private static boolean isBoolean(List<Label> labels) {
        return labels.size() == 2
                && labels.get(0).isOnly("false", 0)
                && labels.get(1).isOnly("true", 1);
    }
}
