package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.format.TraceMetadata;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a trace's {@code env} block says about its writer. */
record Environment(Map<String, String> values) {
    /** Whether the conventions of trace-format.md hold. */
    boolean isRingmark() {
        return TraceMetadata.TRACER_NAME.equals(values.get("tracer_name"));
    }

    void checkVersions() {
        if (isRingmark()) {
            checkVersion("ringmark_format", "trace format", TraceMetadata.FORMAT_VERSION);
            checkVersion("ringmark_marker_format", "marker format", TraceMetadata.MARKER_FORMAT_VERSION);
        }
    }

    TracedProcess process(DefinitionTable catalog) {
        String host = values.getOrDefault("hostname", "");
        String process = values.get("ringmark_process");
        String identity = process == null ? values.getOrDefault("ringmark_instance", host) : host + " " + process;
        String service = values.getOrDefault("procname", "kernel".equals(values.get("domain")) ? "kernel" : "");
        return catalog.process(identity, host, service, number("vpid"));
    }

    /** Null for another tracer's trace, and for one that lacks the ids. */
    @Nullable
    TraceIdentity identity(@Nullable UUID uuid, long offsetNs) {
        String instance = values.get("ringmark_instance");
        if (!isRingmark() || uuid == null || instance == null) {
            return null;
        }
        long relayNs = values.containsKey("ringmark_relay_offset_ns") ? number("ringmark_relay_offset_ns") : 0;
        return new TraceIdentity(
                instance + "/" + values.get("procname"),
                uuid,
                values.get(TraceMetadata.RECORDING_KEY),
                offsetNs,
                offsetNs - relayNs,
                values.containsKey(TraceMetadata.CUT_KEY));
    }

    private void checkVersion(String key, String what, int supported) {
        long version = number(key);
        if (version < 1) {
            throw new MetadataException("its env block has no valid " + key);
        }
        if (version > supported) {
            throw new MetadataException("it has " + what + " version " + version + ", but this Ringmark reads up to "
                    + supported + "; use a newer Ringmark");
        }
    }

    /** {@link EventCursor#UNKNOWN} if it is missing or no number. */
    long number(String key) {
        try {
            return Long.parseLong(values.getOrDefault(key, ""));
        } catch (NumberFormatException e) {
            return EventCursor.UNKNOWN;
        }
    }
}
