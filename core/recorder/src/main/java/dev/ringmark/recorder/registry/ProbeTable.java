package dev.ringmark.recorder.registry;

import dev.ringmark.recorder.host.StderrMessages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The probes that are attached, whether or not anything is defined for them yet. Guarded by the {@link Registry}. */
final class ProbeTable {
    private final StderrMessages messages;
    private final List<AttachedProbe> generic = new ArrayList<>();
    private final Map<String, List<AttachedProbe>> typed = new HashMap<>();
    private final Map<Definition, List<AttachedProbe>> feeders = new HashMap<>();

    ProbeTable(StderrMessages messages) {
        this.messages = messages;
    }

    /** Throws {@link IllegalArgumentException} if the probe is attached there already. */
    void add(AttachedProbe probe) {
        String name = probe.name();
        List<AttachedProbe> neighbours =
                name == null ? generic : typed.computeIfAbsent(name, _name -> new ArrayList<>());
        for (AttachedProbe neighbour : neighbours) {
            if (neighbour.repeats(probe)) {
                throw new IllegalArgumentException("it is attached there already");
            }
        }
        neighbours.add(probe);
        Definition marker = probe.fedMarker();
        if (marker != null) {
            feeders.computeIfAbsent(marker, _marker -> new ArrayList<>()).add(probe);
        }
    }

    void remove(AttachedProbe probe) {
        generic.remove(probe);
        removeFrom(typed, probe.name(), probe);
        removeFrom(feeders, probe.fedMarker(), probe);
    }

    List<AttachedProbe> feeding(Definition marker) {
        return feeders.getOrDefault(marker, List.of());
    }

    /** The probes to call for the definition now, or null if there are none. */
    @Nullable
    ProbeChain chainFor(Definition definition) {
        List<AttachedProbe> named = typed.getOrDefault(definition.type().name(), List.of());
        if (named.isEmpty() && generic.isEmpty()) {
            return null;
        }
        List<AttachedProbe> chain = new ArrayList<>();
        for (AttachedProbe probe : named) {
            if (!probe.matches(definition)) {
                reportOtherType(probe, definition);
            } else if (probe.counts()) {
                chain.add(probe);
            }
        }
        // A probe whose attachments overlap still gets each event once.
        Set<Object> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        for (AttachedProbe probe : generic) {
            if (probe.matches(definition) && taken.add(probe.probe())) {
                chain.add(probe);
            }
        }
        chain.sort(Comparator.comparingLong(AttachedProbe::order));
        return ProbeChain.of(definition, chain);
    }

    /** Same-named classes in two class loaders are not reported: each copy of an application has its own probes. */
    private void reportOtherType(AttachedProbe probe, Definition definition) {
        String wanted = Objects.requireNonNull(probe.type()).getName();
        Class<?> other = definition.recordClass();
        if (other == null || !other.getName().equals(wanted)) {
            messages.addMistake(probe.callback().label() + " takes " + wanted + ", so it gets no events of "
                    + (other == null
                            ? "the marker of that name"
                            : "the tracepoint of that name for " + other.getName()));
        }
    }

    private static <K> void removeFrom(Map<K, List<AttachedProbe>> lists, @Nullable K key, AttachedProbe probe) {
        List<AttachedProbe> list = key == null ? null : lists.get(key);
        if (list != null && list.remove(probe) && list.isEmpty()) {
            lists.remove(key);
        }
    }
}
