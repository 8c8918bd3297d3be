package dev.ringmark.analysis.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes explanations as one JSON object. A key whose value is not known has null. */
public final class ExplanationJson {
    private final JsonGenerator json;

    private ExplanationJson(JsonGenerator json) {
        this.json = json;
    }

    public static void write(List<Explanation> explanations, OutputStream out) throws IOException {
        JsonGenerator json = new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        json.writeStartObject();
        json.writeArrayFieldStart("slowest");
        for (Explanation explanation : explanations) {
            new ExplanationJson(json).write(explanation);
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
        json.close();
    }

    private void write(Explanation explanation) throws IOException {
        Occurrence span = explanation.span();
        json.writeStartObject();
        json.writeStringField("name", span.name());
        json.writeStringField("id", Labels.spanId(span.id()));
        json.writeStringField("start", Timestamps.format(span.startNs()));
        json.writeNumberField("duration_ns", span.durationNs());
        known("typical_ns", explanation.typicalNs());
        json.writeNumberField("count", explanation.count());
        json.writeStringField("service", span.process().service());
        known("pid", span.process().pid());
        json.writeStringField("thread", span.threadName());
        known("tid", span.threadId());
        json.writeStringField("trace_id", explanation.traceId());
        json.writeBooleanField("failed", explanation.failure() != null);
        json.writeStringField("cause", explanation.cause());
        json.writeArrayFieldStart("calls");
        for (Explanation.Call call : explanation.calls()) {
            write(call);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("delays");
        for (Explanation.Delay delay : explanation.delays()) {
            write(delay);
        }
        json.writeEndArray();
        texts("notes", explanation.notes());
        json.writeEndObject();
    }

    private void write(Explanation.Call call) throws IOException {
        json.writeStartObject();
        json.writeNumberField("depth", call.depth());
        json.writeStringField("name", call.name());
        json.writeNumberField("calls", call.calls());
        json.writeNumberField("total_ns", call.totalNs());
        json.writeNumberField("own_ns", call.ownNs());
        known("typical_total_ns", call.typicalNs());
        known("typical_own_ns", call.typicalOwnNs());
        json.writeStringField("values", call.values());
        json.writeEndObject();
    }

    private void write(Explanation.Delay delay) throws IOException {
        json.writeStartObject();
        members(delay.longest(), delay.totalNs());
        json.writeNumberField("count", delay.count());
        known("typical_total_ns", delay.typicalNs());
        Explanation.Owner owner = delay.owner();
        if (owner == null && delay.longest().ownerName() != null) {
            owner = new Explanation.Owner(
                    delay.longest().ownerName(), delay.longest().ownerId(), null, null, 0);
        }
        json.writeFieldName("owner");
        if (owner == null) {
            json.writeNull();
        } else {
            write(owner);
        }
        json.writeEndObject();
    }

    private void write(Explanation.Owner owner) throws IOException {
        json.writeStartObject();
        json.writeStringField("thread", owner.thread());
        known("tid", owner.threadId());
        json.writeStringField("span", owner.span());
        json.writeFieldName("wait");
        if (owner.waitedIn() == null) {
            json.writeNull();
        } else {
            json.writeStartObject();
            members(owner.waitedIn(), owner.waitedNs());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void members(JvmEvent event, long totalNs) throws IOException {
        json.writeStringField("name", event.name());
        json.writeStringField("subject", event.subject());
        json.writeNumberField("total_ns", totalNs);
        texts("stack", event.frames());
    }

    private void texts(String key, List<String> texts) throws IOException {
        json.writeFieldName(key);
        json.writeArray(texts.toArray(new String[0]), 0, texts.size());
    }

    private void known(String key, long number) throws IOException {
        if (number < 0) {
            json.writeNullField(key);
        } else {
            json.writeNumberField(key, number);
        }
    }
}
