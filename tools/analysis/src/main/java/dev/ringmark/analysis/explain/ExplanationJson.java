package dev.ringmark.analysis.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes explanations as one JSON object. A key whose value is not known has null. */
public final class ExplanationJson {
    private final JsonGenerator json;

    private ExplanationJson(JsonGenerator json) {
        this.json = json;
    }

    public static void write(
            OperationTable operations,
            List<Explanation> explanations,
            Map<Long, String> triggersBySpan,
            OutputStream out)
            throws IOException {
        JsonGenerator json = new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        json.writeStartObject();
        operations.write(json);
        json.writeArrayFieldStart("slowest");
        for (Explanation explanation : explanations) {
            new ExplanationJson(json)
                    .write(explanation, triggersBySpan.get(explanation.span().id()));
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
        json.close();
    }

    private void write(Explanation explanation, @Nullable String trigger) throws IOException {
        Occurrence span = explanation.span();
        json.writeStartObject();
        write(span.operation());
        json.writeStringField("id", Labels.spanId(span.id()));
        json.writeStringField("start", Timestamps.format(span.startNs()));
        json.writeNumberField("duration_ns", span.durationNs());
        known("typical_ns", explanation.typicalNs());
        known("count", explanation.count());
        json.writeStringField("service", span.process().service());
        known("pid", span.process().pid());
        json.writeStringField("thread", span.threadName());
        known("tid", span.threadId());
        json.writeStringField("trace_id", Objects.toString(span.request(), null));
        json.writeBooleanField("failed", explanation.failure() != null);
        json.writeStringField("trigger", trigger);
        json.writeStringField("cause", explanation.cause());
        json.writeArrayFieldStart("parts");
        for (Part part : explanation.parts()) {
            write(part);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("calls");
        for (Explanation.Path call : explanation.calls()) {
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

    private void write(@Nullable Operation operation) throws IOException {
        json.writeStringField(
                "name", operation == null ? null : operation.name().text());
        json.writeStringField(
                "operation", operation == null || operation.label().isEmpty() ? null : operation.label());
    }

    private void write(Part part) throws IOException {
        json.writeStartObject();
        json.writeStringField("kind", part.kind().name().toLowerCase(Locale.ROOT));
        json.writeStringField("text", part.text());
        json.writeNumberField("total_ns", part.ns());
        known("typical_total_ns", part.typicalNs());
        write(part.operation());
        known("calls", part.operation() == null ? Explanation.UNKNOWN : part.calls());
        known("typical_calls", part.typicalCalls());
        json.writeArrayFieldStart("pool_users");
        for (Explanation.PoolUser user : part.poolUsers()) {
            json.writeStartObject();
            write(user.operation());
            json.writeNumberField("requests", user.requests());
            json.writeNumberField("total_ns", user.ns());
            json.writeStringField("trace_id", Objects.toString(user.longest(), null));
            json.writeEndObject();
        }
        json.writeEndArray();
        write(part.sampled());
        json.writeEndObject();
    }

    private void write(Part.Sampled sampled) throws IOException {
        json.writeNumberField("samples", sampled.cpuSamples());
        json.writeArrayFieldStart("hot_code");
        for (HotCode code : sampled.code()) {
            json.writeStartObject();
            json.writeStringField("code", code.code());
            json.writeStringField("caller", code.caller());
            json.writeNumberField("total_ns", code.ns());
            known("typical_total_ns", code.typicalNs());
            json.writeNumberField("samples", code.samples());
            texts("stack", code.frames());
            json.writeEndObject();
        }
        json.writeEndArray();
        Allocations allocations = sampled.allocations();
        if (allocations == null) {
            json.writeNullField("allocations");
            return;
        }
        json.writeObjectFieldStart("allocations");
        json.writeNumberField("window_ns", allocations.windowNs());
        json.writeNumberField("samples", allocations.samples());
        json.writeNumberField("bytes", allocations.bytes());
        shares("operations", allocations.operations());
        shares("sites", allocations.sites());
        json.writeEndObject();
    }

    private void shares(String key, List<Allocations.Share> shares) throws IOException {
        json.writeArrayFieldStart(key);
        for (Allocations.Share share : shares) {
            json.writeStartObject();
            json.writeStringField("text", share.text());
            json.writeNumberField("bytes", share.bytes());
            json.writeNumberField("samples", share.samples());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void write(Explanation.Path call) throws IOException {
        json.writeStartObject();
        json.writeNumberField("depth", call.depth());
        write(call.operation());
        json.writeNumberField("calls", call.calls());
        json.writeNumberField("total_ns", call.totalNs());
        json.writeNumberField("own_ns", call.ownNs());
        known("typical_total_ns", call.typicalNs());
        known("typical_own_ns", call.typicalOwnNs());
        known("typical_calls", call.typicalCalls());
        json.writeStringField("values", call.values());
        json.writeBooleanField("values_differ", call.valuesDiffer());
        json.writeEndObject();
    }

    private void write(Explanation.Delay delay) throws IOException {
        json.writeStartObject();
        members(delay.longest(), delay.subject(), delay.totalNs());
        json.writeNumberField("count", delay.count());
        known("typical_total_ns", delay.typicalNs());
        Explanation.Owner owner = delay.owner();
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
            members(owner.waitedIn(), owner.waitedIn().subject(), owner.waitedNs());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void members(JvmEvent event, String subject, long totalNs) throws IOException {
        json.writeStringField("name", event.name());
        json.writeStringField("subject", subject);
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
