package dev.ringmark.recorder.registry;

import dev.ringmark.format.EventType;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.writer.RecordingTarget;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.rundir.ServiceNote;
import dev.ringmark.spi.Attributes;
import dev.ringmark.spi.CallSites;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each definition pointed at the recordings and probes that want it. Its lock is never held while the service's
 * code runs, and no writer takes it.
 */
public final class Registry {
    private final Definitions definitions;
    private final List<RingRecording> recordings = new ArrayList<>();
    private final ProbeTable probes;

    public Registry(StderrMessages messages) {
        definitions = new Definitions(messages);
        probes = new ProbeTable(messages);
    }

    public synchronized CallSites defineMarker(String name, String format, Attributes attributes) {
        RingRecording owner = RecordingSources.owner();
        return hasEnded(owner) ? new CallSites(null) : routeIfOff(definitions.marker(name, format, attributes, owner));
    }

    public synchronized CallSites defineTracepoint(
            String name, RecordClass records, @Nullable RecordClass results, Attributes attributes) {
        RingRecording owner = RecordingSources.owner();
        return hasEnded(owner)
                ? new CallSites(null)
                : routeIfOff(definitions.tracepoint(name, records, results, attributes, owner));
    }

    /** Returns whether the recording is still running and the note changed anything. */
    synchronized boolean note(RingRecording recording, ServiceNote note) {
        return !hasEnded(recording) && recording.note(note);
    }

    synchronized boolean isRecording() {
        return !recordings.isEmpty();
    }

    public synchronized void add(RingRecording recording) {
        recordings.add(recording);
        reroute(recording.offer(definitions.all()));
    }

    /** Afterwards no new call reaches the recording, though one may still be under way in each thread. */
    public synchronized void remove(RingRecording recording) {
        recordings.remove(recording);
        reroute(recording.selected(definitions.all()));
        definitions.forgetThoseOf(recording);
    }

    /** Enables and disables events of a running recording as those options do. */
    public synchronized void switchAs(RingRecording recording, RecordingOptions options) {
        List<Definition> all = definitions.all();
        Set<Definition> changed = new LinkedHashSet<>(recording.selected(all));
        recording.switchAs(options);
        for (Definition definition : recording.offer(all)) {
            if (!changed.remove(definition)) {
                changed.add(definition);
            }
        }
        reroute(List.copyOf(changed));
    }

    public synchronized List<DefinedEvent> describe() {
        List<DefinedEvent> events = new ArrayList<>();
        for (Definition definition : definitions.all()) {
            events.add(definition.describe());
        }
        return events;
    }

    public List<EventType> types() {
        return describe().stream().map(DefinedEvent::type).toList();
    }

    /** Retries the catalog writes that failed because the run directory was full. */
    public synchronized void retryDeclarations(RingRecording recording) {
        if (recording.declareWaiting()) {
            reroute(recording.selected(definitions.all()));
        }
    }

    /** Throws {@link IllegalArgumentException} if the probe is attached there already. */
    public synchronized void attach(AttachedProbe probe) {
        probes.add(probe);
        reroute(reachedBy(probe));
    }

    public synchronized void detach(AttachedProbe probe) {
        probes.remove(probe);
        reroute(reachedBy(probe));
    }

    private boolean hasEnded(@Nullable RingRecording recording) {
        return recording != null && !recordings.contains(recording);
    }

    /** Skips a definition that is already enabled, since routing it again would only deoptimize its callers. */
    private CallSites routeIfOff(Definition definition) {
        if (!definition.isLive()) {
            for (RingRecording recording : recordings) {
                recording.offer(List.of(definition));
            }
            route(definition);
        }
        return definition.sites();
    }

    private List<Definition> reachedBy(AttachedProbe probe) {
        if (probe.name() != null) {
            return definitions.named(probe.name());
        }
        List<Definition> reached = new ArrayList<>();
        for (Definition definition : definitions.all()) {
            if (probe.matches(definition)) {
                reached.add(definition);
            }
        }
        return reached;
    }

    private void reroute(List<Definition> changed) {
        for (Definition definition : changed) {
            route(definition);
        }
    }

    private void route(Definition definition) {
        List<RecordingTarget> destinations = new ArrayList<>();
        for (RingRecording recording : recordings) {
            if (recording.selects(definition)) {
                destinations.add(recording.targetOf(definition));
            }
        }
        boolean wasLive = definition.isLive();
        definition.route(destinations, probes.chainFor(definition));
        if (definition.isLive() != wasLive) {
            for (AttachedProbe feeder : probes.feeding(definition)) {
                reroute(reachedBy(feeder));
            }
        }
    }
}
