package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a structure. */
public final class StructReader extends FieldReader {
    /**
     * One field of a structure.
     *
     * @param declaredName the name by which other declarations refer to it
     * @param name the name to show, or null if it is not one of the event's values
     */
    public record Member(String declaredName, @Nullable String name, FieldReader reader) {
        public Member hidden() {
            return new Member(declaredName, null, reader);
        }
    }

    private final List<Member> members;
    private final FieldReader[] readers;
    private final @Nullable String[] names;

    /** Made at the first scan, on any thread, when it is known which integers are kept. */
    private volatile ScanStep @Nullable [] steps;

    public StructReader(List<Member> members, int leastAlignment) {
        super(alignmentOf(members, leastAlignment), sizeOf(members));
        this.members = List.copyOf(members);
        readers = new FieldReader[members.size()];
        names = new String[readers.length];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = members.get(i).reader();
            names[i] = members.get(i).name();
        }
    }

    public List<Member> members() {
        return members;
    }

    /** The member that is shown under this name. */
    public @Nullable FieldReader member(String name) {
        for (Member member : members) {
            if (name.equals(member.name())) {
                return member.reader();
            }
        }
        return null;
    }

    /** This and the next method call {@link IntegerReader#keep} on the member that they find. */
    public @Nullable IntegerReader integer(String name) {
        return member(name) instanceof IntegerReader integer ? integer.keep() : null;
    }

    /** The member at that position, if it is an integer of that size and no enumeration. */
    public @Nullable IntegerReader plainInteger(int index, int bits) {
        return index < readers.length
                        && readers[index] instanceof IntegerReader integer
                        && integer.fixedBits == bits
                        && integer.labels().isEmpty()
                ? integer.keep()
                : null;
    }

    /** The same structure, with its first {@code count} members hidden from visitors. */
    public StructReader hidingFirst(int count) {
        List<Member> changed = new ArrayList<>(members);
        for (int i = 0; i < count; i++) {
            changed.set(i, members.get(i).hidden());
        }
        return new StructReader(changed, alignment);
    }

    /** The same structure, with the members of these names hidden from visitors. */
    public StructReader hiding(Set<String> names) {
        List<Member> changed = new ArrayList<>();
        for (Member member : members) {
            changed.add(member.name() != null && names.contains(member.name()) ? member.hidden() : member);
        }
        return new StructReader(changed, alignment);
    }

    public List<Field> describeMembers() {
        List<Field> fields = new ArrayList<>();
        for (Member member : members) {
            String name = member.name();
            if (name != null) {
                fields.add(new Field(name, member.reader().type(), ""));
            }
        }
        return List.copyOf(fields);
    }

    @Override
    void addTo(ByteScan.Builder scan) {
        scan.align(alignment);
        for (FieldReader reader : readers) {
            scan.add(reader);
        }
    }

    @Override
    ValueType type() {
        return new ValueType.Struct(describeMembers());
    }

    @Override
    public void scan(DecodeState state) {
        state.input.align(alignment);
        ScanStep[] planned = steps;
        if (planned == null) {
            planned = plan();
            steps = planned;
        }
        for (ScanStep step : planned) {
            // Most steps are runs, and a direct call lets the JIT inline them.
            if (step instanceof FixedRun run) {
                run.scan(state);
            } else {
                step.scan(state);
            }
        }
    }

    @Override
    public void copy(DecodeState state, BitOutput output) {
        state.input.align(alignment);
        output.align(alignment);
        for (FieldReader reader : readers) {
            reader.copy(state, output);
        }
    }

    @Override
    boolean isFlat() {
        for (FieldReader reader : readers) {
            if (!reader.isFlat()) {
                return false;
            }
        }
        return true;
    }

    @Override
    void listKept(long offset, FixedRun.Builder run) {
        long next = offset;
        for (FieldReader reader : readers) {
            next = alignUp(next, reader.alignment);
            reader.listKept(next, run);
            next += reader.fixedBits;
        }
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        visitor.beginStruct();
        visitMembers(state, visitor);
        visitor.endStruct();
    }

    public void visitMembers(DecodeState state, ValueVisitor visitor) {
        state.input.align(alignment);
        for (int i = 0; i < readers.length; i++) {
            String name = names[i];
            if (name == null) {
                readers[i].scan(state);
            } else {
                visitor.name(name);
                readers[i].visit(state, visitor);
            }
        }
    }

    /** The member's distance from the start, or a negative number if that differs from event to event. */
    public long offsetOf(FieldReader member) {
        long offset = 0;
        for (int i = 0; !readers[i].equals(member); i++) {
            if (readers[i].fixedBits == VARIABLE) {
                return VARIABLE;
            }
            offset = alignUp(offset, readers[i].alignment) + readers[i].fixedBits;
        }
        return alignUp(offset, member.alignment);
    }

    /** Like {@link #scanUpTo}, in a structure that was scanned before. The offset is from {@link #offsetOf}. */
    public void skipUpTo(FieldReader member, long offset, DecodeState state) {
        if (offset == VARIABLE) {
            scanUpTo(member, state);
        } else {
            state.input.align(alignment);
            state.input.skipLoaded(offset);
        }
    }

    /** Scans up to {@code member} and leaves the input where that starts. */
    public void scanUpTo(FieldReader member, DecodeState state) {
        state.input.align(alignment);
        for (int i = 0; !readers[i].equals(member); i++) {
            readers[i].scan(state);
        }
        state.input.align(member.alignment);
    }

    @Override
    public boolean scanUntil(FieldReader target, DecodeState state) {
        state.input.align(alignment);
        for (FieldReader reader : readers) {
            if (reader.scanUntil(target, state)) {
                return true;
            }
        }
        return false;
    }

    private ScanStep[] plan() {
        List<ScanStep> planned = new ArrayList<>();
        for (int i = 0; i < readers.length; ) {
            if (readers[i].isFlat()) {
                FixedRun.Builder run = new FixedRun.Builder(i == 0 ? alignment : readers[i].alignment);
                while (i < readers.length && run.accepts(readers[i])) {
                    run.add(readers[i++]);
                }
                planned.add(run.build());
            } else {
                planned.add(readers[i++]);
            }
        }
        return planned.toArray(new ScanStep[0]);
    }

    private static int alignmentOf(List<Member> members, int leastAlignment) {
        int alignment = leastAlignment;
        for (Member member : members) {
            alignment = Math.max(alignment, member.reader().alignment);
        }
        return alignment;
    }

    private static long sizeOf(List<Member> members) {
        long bits = 0;
        for (Member member : members) {
            FieldReader reader = member.reader();
            if (reader.fixedBits == VARIABLE) {
                return VARIABLE;
            }
            bits = alignUp(bits, reader.alignment) + reader.fixedBits;
        }
        return bits;
    }
}
