package dev.ringmark.decoder.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.ArrayReader.Content;
import dev.ringmark.decoder.fields.BitMapReader;
import dev.ringmark.decoder.fields.FieldLocator;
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
import dev.ringmark.decoder.model.IntegerRange;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the types of one trace into readers, with every byte order and every reference to another field resolved. */
final class ReaderCompiler {
    private static final int MAX_FIELDS_IN_SCOPE = 4096;
    private static final int NAME_CHARS_PER_DECLARATION = 256;
    private static final String ENVIRONMENT_PREFIX = "env.";
    private static final LabelTable BOOLEAN =
            new LabelTable(List.of(new Label("false", 0, 0), new Label("true", 1, -1)), false);

    final MetadataBudget budget = new MetadataBudget();

    private final boolean ctf2;
    private final boolean bigEndianTrace;
    private final Environment environment;
    private final boolean ringmark;
    private final FieldPaths paths = new FieldPaths(budget);
    private final FieldLocator locator = new FieldLocator(paths, budget);
    private final IdentityHashMap<Type.Enumeration, LabelTable> labelTables = new IdentityHashMap<>();

    /** Scopes that never hold values at the same time, such as the fields of two events, share slots. */
    private final Deque<Integer> firstSlotOfScope = new ArrayDeque<>();

    private @Nullable String clock;
    private Scope scope = Scope.PACKET_HEADER;
    private int nextSlot;
    private int slotCount;
    private int fieldsInScope;
    private int enclosingArrays;

    ReaderCompiler(TraceClass trace, Environment environment) {
        ctf2 = trace.ctf2();
        bigEndianTrace = trace.bigEndian();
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
    @Nullable
    IntegerReader withRole(StructReader root, FieldRole role) {
        return ctf2 ? FieldLocator.withRole(root, role) : root.integer(role.fieldName);
    }

    /** The name is as declared. In CTF 1.8, that of a variant's option follows the variant's, after a dot. */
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
        if (type instanceof Type.Bool bool) {
            return new IntegerReader(
                    bool.container(), isBigEndian(bool.container().order()), newSlot(), Role.NONE, BOOLEAN, true);
        }
        if (type instanceof Type.BitMap map) {
            return new BitMapReader(integer(map.container(), name, null), map.flags());
        }
        if (type instanceof Type.FixedArray array) {
            return array(array, isCharacter(array.element()) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS, name, depth);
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
        if (type instanceof Type.OptionalField optional) {
            return optional(optional, name, depth);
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
        Charset encoding = ((Type.Text) type).encoding();
        return encoding.equals(UTF_8) ? new StringReader(null) : new WideTextReader(encoding, null);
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

    private ArrayReader array(Type type, Content content, String name, int depth) {
        if (type instanceof Type.FixedArray fixed) {
            return new ArrayReader(
                    element(fixed.element(), name, depth), content, fixed.length(), fixed.leastAlignment());
        }
        Type.DynamicArray dynamic = (Type.DynamicArray) type;
        IntegerReader length = locator.length(dynamic.length());
        return new ArrayReader(element(dynamic.element(), name, depth), content, length, dynamic.leastAlignment());
    }

    private ArrayReader sequence(Type.Sequence type, String name, int depth) {
        String path = type.length();
        long constant = path.startsWith(ENVIRONMENT_PREFIX)
                ? environment.number(path.substring(ENVIRONMENT_PREFIX.length()))
                : -1;
        if (constant >= 0) {
            Content content = isCharacter(type.element()) ? Content.TEXT_UP_TO_NUL : Content.ELEMENTS;
            return array(new Type.FixedArray(type.element(), constant, 1), content, name, depth);
        }
        Content text = ringmark ? Content.RINGMARK_TEXT : Content.TEXT_UP_TO_NUL;
        Content content = isCharacter(type.element()) ? text : Content.ELEMENTS;
        return new ArrayReader(element(type.element(), name, depth), content, paths.resolve(path), 1);
    }

    /**
     * In CTF 1.8 only structures inherit the array's name, for paths to their members: elements of an array named id are not ids.
     */
    private FieldReader element(Type type, String name, int depth) {
        enclosingArrays++;
        FieldReader reader = compile(type, ctf2 || type instanceof Type.Struct ? name : "", depth + 1);
        enclosingArrays--;
        return reader;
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
            // Of a and _a, the second keeps its underscore, as no two values may have one name.
            boolean verbatim = ctf2 || keepsName(member.name(), declared);
            Member compiled = new Member(member.name(), verbatim ? member.name() : shownName(member.name()), reader);
            members.add(hasRole(member.type()) ? compiled.hidden() : compiled);
        }
        return new StructReader(members, type.leastAlignment());
    }

    /** In a conversion by Babeltrace, the field before a string that was Ringmark's text. Otherwise null. */
    private @Nullable FieldReader formerLength(Type.Member text, List<Member> earlier) {
        Member before = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        String name = "_" + (ctf2 ? text.name() : shownName(text.name())) + "_length";
        return before != null && before.name() != null && before.name().startsWith(name) ? before.reader() : null;
    }

    private static boolean hasRole(Type type) {
        Type stored = type instanceof Type.Enumeration enumeration ? enumeration.container() : type;
        return stored instanceof Type.Int integer && !integer.roles().isEmpty();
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
        return variant(tag, options);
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

    private VariantReader variant(IntegerReader tag, List<VariantReader.Option> options) {
        List<VariantReader.Option> maybeNull = ringmark ? NullableReaders.recognize(options) : null;
        return maybeNull == null
                ? new VariantReader(tag, options, Kind.ANY, null, newSlot())
                : new VariantReader(
                        tag, maybeNull, Kind.NULLABLE, maybeNull.get(1).reader(), newSlot());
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

    private LabelTable labelsOf(Type.Enumeration type) {
        LabelTable table = labelTables.get(type);
        if (table == null) {
            table = new LabelTable(type.labels(), type.container().signed());
            labelTables.put(type, table);
        }
        return table;
    }

    private IntegerReader integer(Type.Int type, String name, @Nullable LabelTable labels) {
        Role role =
                ctf2 ? declaredRole(type.roles()) : roleOf(type, shownName(name.substring(name.lastIndexOf('.') + 1)));
        if (type.packing() == Type.Packing.LEB128) {
            return new VarIntReader(type, newSlot(), role, labels);
        }
        boolean isBoolean = ringmark && labels != null && isBoolean(labels.labels);
        return new IntegerReader(type, isBigEndian(type.order()), newSlot(), role, labels, isBoolean);
    }

    private int newSlot() {
        slotCount = Math.max(slotCount, nextSlot + 1);
        return nextSlot++;
    }

    private Role declaredRole(Set<FieldRole> roles) {
        checkRoles(roles);
        if (roles.contains(FieldRole.EVENT_ID)) {
            return roles.contains(FieldRole.TIME) ? Role.EVENT_ID_AND_CLOCK : Role.EVENT_ID;
        }
        return roles.contains(FieldRole.TIME) ? Role.CLOCK : Role.NONE;
    }

    private void checkRoles(Set<FieldRole> roles) {
        for (FieldRole role : roles) {
            if (!role.isAllowedIn(scope)) {
                throw new MetadataException("the role " + role.label + " is not allowed in the "
                        + scope.name().toLowerCase(Locale.ROOT).replace('_', ' '));
            }
            if (enclosingArrays > 0) {
                throw new MetadataException("the role " + role.label + " is inside an array, which is not supported");
            }
            if ((role == FieldRole.TIME || role == FieldRole.END_TIME) && clock == null) {
                throw new MetadataException("the role " + role.label + " needs a default-clock-class-id");
            }
        }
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
