package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.model.ClockClass;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clock whose cycles a stream's time stamps count. Each class of stream may have another. */
public final class StreamClock {
    /** Null if the trace declares none for it. */
    final @Nullable String name;

    public final boolean countsNs;

    private final ClockClass clock;

    private final long zeroNs;

    StreamClock(StreamClass stream, TraceClass trace, MetadataBudget budget) {
        name = trace.ctf2() ? stream.clock() : nameOf(stream, trace, budget);
        ClockClass declared = name == null ? ClockClass.DEFAULT : trace.clocks().get(name);
        if (declared == null) {
            throw new MetadataException("the clock " + name + " is not declared");
        }
        clock = declared;
        countsNs = clock.frequencyHz() == ClockClass.NS_PER_SECOND;
        zeroNs = clock.toEpochNs(0);
    }

    public long toEpochNs(long cycles) {
        return countsNs ? zeroNs + cycles : clock.toEpochNs(cycles);
    }

    private static @Nullable String nameOf(StreamClass stream, TraceClass trace, MetadataBudget budget) {
        List<Type.Int> stamps = new ArrayList<>();
        findStamps(stream.eventHeader(), "", stamps, budget, 0);
        findStamps(stream.packetContext(), "", stamps, budget, 0);
        for (Type.Int stamp : stamps) {
            if (stamp.clock() != null) {
                return stamp.clock();
            }
        }
        if (stamps.isEmpty() || trace.clocks().isEmpty()) {
            return null;
        }
        if (trace.clocks().size() > 1) {
            throw new MetadataException("the times of stream " + stream.id() + " name none of the trace's clocks");
        }
        return trace.clocks().keySet().iterator().next();
    }

    private static void findStamps(Type type, String name, List<Type.Int> stamps, MetadataBudget budget, int depth) {
        if (type instanceof Type.Int integer && (integer.clock() != null || name.startsWith("timestamp"))) {
            stamps.add(integer);
        }
        List<Type.Member> members = type instanceof Type.Struct struct
                ? struct.members()
                : type instanceof Type.Variant variant ? variant.options() : List.of();
        // What is nested deeper is refused when it is compiled.
        for (int i = 0; depth <= Type.MAX_DEPTH && i < members.size(); i++) {
            budget.declare(1);
            Type.Member member = members.get(i);
            findStamps(member.type(), Ctf1Compiler.shownName(member.name()), stamps, budget, depth + 1);
        }
    }
}
