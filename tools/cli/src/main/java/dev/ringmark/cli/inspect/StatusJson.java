package dev.ringmark.cli.inspect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.daemon.status.RunStatus;
import dev.ringmark.daemon.status.RunStatus.Description;
import dev.ringmark.daemon.status.RunStatus.Problem;
import dev.ringmark.daemon.status.RunStatus.Recording;
import dev.ringmark.daemon.status.RunStatus.Refusal;
import dev.ringmark.daemon.status.RunStatus.Rings;
import dev.ringmark.daemon.status.RunStatus.Who;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.Stamping;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.RingCounters;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Shows a status as one JSON object on one line. Scripts depend on its keys, so they never change. */
final class StatusJson {
    private interface Members<T> {
        void write(T value) throws IOException;
    }

    private final JsonGenerator json;

    private StatusJson(JsonGenerator json) {
        this.json = json;
    }

    static String of(RunStatus status) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            // Escapes the control characters above ASCII, which a terminal would interpret.
            json.setHighestNonEscapedChar(0x7E);
            StatusJson out = new StatusJson(json);
            json.writeStartObject();
            json.writeStringField("run_directory", status.directory().toString());
            json.writeBooleanField("daemon", status.hasDaemon());
            out.objects("recordings", status.recordings(), out::recording);
            out.objects("spools", status.spools(), out::spool);
            out.objects("errors", status.errors(), out::error);
            json.writeEndObject();
        }
        return text + "\n";
    }

    private void recording(Recording recording) throws IOException {
        Description description = recording.description();
        json.writeStringField("name", recording.name());
        json.writeStringField("id", recording.id());
        json.writeStringField(
                "consumer", description == null ? null : description.drainer().label());
        json.writeStringField(
                "output", description == null ? null : description.output().toString());
        json.writeStringField(
                "when_full",
                description == null
                        ? null
                        : description.options().storage().whenFull().label());
        json.writeBooleanField("requested", recording.requested());
        json.writeBooleanField("from_config", description != null && description.fromConfig());
        json.writeObjectFieldStart("options");
        RecordingOptions options = description == null ? RecordingOptions.DEFAULTS : description.options();
        for (Map.Entry<OptionKey, String> option : options.given().entrySet()) {
            json.writeStringField(option.getKey().label(), option.getValue());
        }
        json.writeEndObject();
        json.writeFieldName("switches");
        json.writeArray(
                options.switches().toArray(String[]::new), 0, options.switches().size());
        counters(recording.processes());
        objects("processes", recording.processes(), this::process);
        objects("refusals", recording.refusals(), this::refusal);
    }

    private void process(Rings rings) throws IOException {
        who(rings.who());
        json.writeStringField("state", rings.state().label());
        json.writeStringField("rings", rings.path().toString());
        json.writeStringField("damage", rings.damage());
        RingCounters counters = rings.counters();
        Stamping stamping = counters == null ? Stamping.UNKNOWN : counters.stamping();
        json.writeStringField("path", stamping.path().label());
        json.writeStringField("path_reason", stamping.path().reason());
        json.writeStringField("clock", stamping.clock().label());
        json.writeStringField("clock_reason", stamping.clock().reason());
        counters(List.of(rings));
    }

    /** The same keys for one process and for the sum of a recording's. */
    private void counters(List<Rings> processes) throws IOException {
        sum("events", processes, RingCounters::events);
        json.writeNumberField(
                "events_per_second",
                Math.round(
                        processes.stream().mapToDouble(Rings::eventsPerSecond).sum()));
        missing("lost", processes, false);
        missing("skipped", processes, true);
        sum("ring_used_bytes", processes, RingCounters::usedBytes);
        sum("ring_capacity_bytes", processes, RingCounters::usableBytes);
        sum("triggers", processes, RingCounters::triggers);
    }

    private void sum(String key, List<Rings> processes, ToLongFunction<RingCounters> counter) throws IOException {
        long sum = 0;
        for (Rings rings : processes) {
            sum += rings.counters() == null ? 0 : counter.applyAsLong(rings.counters());
        }
        json.writeNumberField(key, sum);
    }

    private void missing(String key, List<Rings> processes, boolean skips) throws IOException {
        Map<LossCause, Long> causes = new EnumMap<>(LossCause.class);
        processes.forEach(
                rings -> rings.missing(skips).forEach((cause, count) -> causes.merge(cause, count, Long::sum)));
        json.writeNumberField(
                key, processes.stream().mapToLong(rings -> rings.total(skips)).sum());
        json.writeObjectFieldStart(key + "_by_cause");
        for (Map.Entry<LossCause, Long> cause : causes.entrySet()) {
            json.writeNumberField(cause.getKey().label(), cause.getValue());
        }
        json.writeEndObject();
    }

    private void spool(Spools.Status spool) throws IOException {
        json.writeStringField("recording", spool.recording());
        json.writeStringField("to", spool.relay());
        json.writeStringField("path", spool.path().toString());
        json.writeNumberField("used_bytes", spool.bytes());
        json.writeNumberField("capacity_bytes", spool.limitBytes());
        json.writeBooleanField("sender", spool.hasSender());
        json.writeStringField("problem", spool.problem());
    }

    private void refusal(Refusal refusal) throws IOException {
        who(refusal.who());
        json.writeStringField("reason", refusal.reason());
    }

    private void error(Problem error) throws IOException {
        json.writeStringField("time", Instant.ofEpochMilli(error.timeMs()).toString());
        json.writeStringField("source", error.who() == null ? "daemon" : "service");
        if (error.who() != null) {
            who(error.who());
        }
        json.writeStringField("message", error.message());
    }

    private void who(Who who) throws IOException {
        json.writeStringField("service", who.service());
        json.writeNumberField("pid", who.pid());
        json.writeStringField("host", who.host());
        json.writeStringField("labels", who.labels());
        json.writeStringField("instance", who.instance());
    }

    private <T> void objects(String key, List<T> values, Members<T> members) throws IOException {
        json.writeArrayFieldStart(key);
        for (T value : values) {
            json.writeStartObject();
            members.write(value);
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
