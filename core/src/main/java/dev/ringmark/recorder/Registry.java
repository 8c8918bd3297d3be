package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.marker.MarkerFormat;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows every definition and every running recording, and keeps each marker pointed at those that select it. */
final class Registry {
    /** Bounds the noise and the memory of a service that builds wrong definitions from data. */
    private static final int MAX_REPORTS = 100;

    private final Reports reports;
    private final Map<String, MarkerDefinition> definitions = new LinkedHashMap<>();
    private final Map<String, String> firstFormats = new HashMap<>();
    private final Set<Long> reported = new HashSet<>();
    private final List<RingRecording> recordings = new ArrayList<>();

    Registry(Reports reports) {
        this.reports = reports;
    }

    /** The same name and format give the same site and id. Throws {@link IllegalArgumentException} if they are wrong. */
    synchronized MutableCallSite define(@Nullable String name, @Nullable String format) {
        if (name == null || format == null) {
            throw new IllegalArgumentException("its " + (name == null ? "name" : "format") + " is null");
        }
        // Neither part of a valid definition holds a NUL.
        String key = name + '\0' + format;
        MarkerDefinition marker = definitions.get(key);
        if (marker == null) {
            marker = create(name, format);
            definitions.put(key, marker);
            for (RingRecording recording : recordings) {
                recording.offer(List.of(marker));
            }
            marker.routeTo(recordings);
        }
        return marker.site();
    }

    synchronized void reportOnce(@Nullable String name, @Nullable String format, String message) {
        long fingerprint = (long) String.valueOf(name).hashCode() << 32
                ^ String.valueOf(format).hashCode();
        if (reported.size() < MAX_REPORTS && reported.add(fingerprint)) {
            reports.add(reported.size() < MAX_REPORTS ? message : message + "; further mistakes are not reported");
        }
    }

    synchronized void add(RingRecording recording) {
        recordings.add(recording);
        reroute(recording.offer(definitions.values()));
    }

    /** Afterwards no new call reaches the recording, though one may still be under way in each thread. */
    synchronized void remove(RingRecording recording) {
        recordings.remove(recording);
        reroute(recording.selected(definitions.values()));
    }

    /** Tries again to declare what the run directory had no room for. */
    synchronized void retryDeclarations(RingRecording recording) {
        reroute(recording.declareWaiting());
    }

    private void reroute(List<MarkerDefinition> markers) {
        for (MarkerDefinition marker : markers) {
            marker.routeTo(recordings);
        }
    }

    private MarkerDefinition create(String name, String format) {
        if (definitions.size() == EventType.MAX_TYPES) {
            throw new IllegalArgumentException(
                    "this process has reached the limit of " + EventType.MAX_TYPES + " markers");
        }
        MarkerFormat parsed = MarkerFormat.parse(format);
        EventType type = new EventType(EventType.idOf(definitions.size()), name, format, parsed.fields());
        String earlier = firstFormats.putIfAbsent(name, format);
        if (earlier != null) {
            reportOnce(
                    name,
                    format,
                    "marker " + name + " has two formats, \"" + earlier + "\" and \"" + format
                            + "\"; both are recorded");
        }
        return new MarkerDefinition(type, parsed, reports);
    }
}
