package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.explain.Candidates;
import dev.ringmark.analysis.explain.ExplanationText;
import dev.ringmark.analysis.report.NameCounts.Name;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Writes the JSON that the page's {@code model.js} reads. */
final class PageData {
    private final JsonGenerator json;
    private final TraceDigest digest;
    private final LaterPasses later;
    private final PageRows contents;
    private final Json.Numbering<TracedThread> threads = new Json.Numbering<>();
    private final Json.Numbering<TracedProcess> processes = new Json.Numbering<>();
    private final Map<TracedThread.Key, Integer> lanes = new HashMap<>();

    PageData(JsonGenerator json, TraceDigest digest, LaterPasses later, PageRows contents) {
        this.later = later;
        this.json = json;
        this.digest = digest;
        this.contents = contents;
    }

    void write() throws IOException {
        json.writeStartObject();
        Json.exact(json, "start", contents.startNs());
        Json.exact(json, "end", contents.endNs());
        Json.exact(json, "first", digest.events == 0 ? contents.startNs() : digest.firstNs);
        json.writeBooleanField("complete", contents.complete());
        json.writeBooleanField("statesJoined", later.states.stepNs() > 0);
        json.writeNumberField("spanBound", digest.longest.boundNs());
        writeGrid("nameGrid", digest.nameGrid);
        writeGrid("threadGrid", digest.threadGrid);
        writeGrid("latencyGrid", digest.names.latencyGrid);
        writeSeries("events", digest.allEvents, digest.nameGrid);
        Latencies.writeBins(json);
        Json.objects(json, "names", digest.names.all(), this::writeName);
        new RowData(json, contents, digest.names, threads).write(later.links);
        Json.objects(json, "operations", digest.names.operations(), this::writeOperation);
        PathData.write(json, digest.paths);
        Json.objects(json, "explanations", later.explanations, explanation -> {
            json.writeStringField("span", Labels.spanId(explanation.span().id()));
            json.writeNumberField("typical", explanation.typicalNs());
            json.writeStringField("cause", Texts.sentence(explanation.cause()));
            json.writeStringField("body", ExplanationText.body(explanation));
        });
        Json.objects(json, "listed", later.requests.spans(), span -> {
            json.writeStringField("span", Labels.spanId(span.id()));
            json.writeBooleanField("whole", later.requests.isWhole(span));
        });
        writeLanes();
        later.samples.write(json, lanes, contents.startNs());
        Json.objects(json, "threads", threads.all(), this::writeThread);
        Json.objects(json, "gaps", digest.gaps.all(), this::writeGap);
        Json.objects(json, "processes", processes.all(), process -> {
            boolean known = !process.service().isEmpty() || process.pid() != EventCursor.UNKNOWN;
            json.writeStringField("label", known ? Texts.name(Labels.process(process)) : "trace");
            json.writeStringField("host", Texts.name(process.host()));
        });
        json.writeEndObject();
    }

    /** In a sample, most threads past the limit have one stray row, which is not worth a lane in the time line. */
    private void writeLanes() throws IOException {
        json.writeArrayFieldStart("lanes");
        for (ThreadActivity.Counted counted : digest.threads.counted()) {
            writeLane(counted.thread, counted.events);
        }
        TimeGrid.Series none = new TimeGrid(0).newSeries();
        for (Row row : contents.rows()) {
            if (!lanes.containsKey(row.thread().key())
                    && (contents.complete()
                            || contents.slowest().containsKey(row.serial())
                            || later.requestTimes.has(row.thread().key()))) {
                writeLane(row.thread(), none);
            }
        }
        json.writeEndArray();
        writeSeries("otherThreads", digest.threads.others(), digest.threadGrid);
    }

    private void writeLane(TracedThread thread, TimeGrid.Series events) throws IOException {
        lanes.put(thread.key(), lanes.size());
        json.writeStartObject();
        json.writeNumberField("thread", threads.of(thread));
        writeSeries("events", events, digest.threadGrid);
        later.states.write(json, thread.key(), contents.startNs());
        json.writeEndObject();
    }

    private void writeThread(TracedThread thread) throws IOException {
        long id = thread.key().id();
        json.writeStringField("label", thread.label());
        json.writeBooleanField("jvm", id == TracedThread.JVM);
        json.writeStringField("id", id == EventCursor.UNKNOWN || id == TracedThread.JVM ? "" : Long.toString(id));
        json.writeNumberField("process", processes.of(thread.key().process()));
        json.writeNumberField("lane", lanes.getOrDefault(thread.key(), lanes.size()));
    }

    private void writeName(Name name) throws IOException {
        json.writeStringField("name", Texts.name(name.text));
        writeSeries("events", name.events, digest.nameGrid);
        json.writeBooleanField("jvm", name.isJvms);
        json.writeBooleanField("unlisted", name.isUnlisted);
        json.writeBooleanField("server", Candidates.isServer(name.text));
        json.writeNumberField("threshold", name.thresholdNs);
    }

    private void writeOperation(NameCounts.Timed operation) throws IOException {
        json.writeNumberField("counted", operation.name.index);
        json.writeStringField("label", Texts.operation(operation.label));
        json.writeNumberField("open", operation.open);
        Latencies latencies = operation.latencies;
        if (latencies == null) {
            return;
        }
        json.writeObjectFieldStart("spans");
        latencies.write(json);
        json.writeArrayFieldStart("overTime");
        for (int bin = 0; bin < operation.overTime.length; bin++) {
            TimeGrid.Series ends = operation.overTime[bin];
            if (ends != null) {
                json.writeStartObject();
                json.writeNumberField("from", Latencies.startOf(bin << NameCounts.COARSE_BIN_SHIFT));
                json.writeNumberField("to", Latencies.startOf((bin + 1) << NameCounts.COARSE_BIN_SHIFT));
                writeSeries("ends", ends, digest.names.latencyGrid);
                json.writeEndObject();
            }
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeGap(LossRanges.Gap gap) throws IOException {
        TracedProcess process = gap.source().process();
        json.writeNumberField("process", process == null ? -1 : processes.of(process));
        json.writeStringField("cause", Texts.name(gap.source().cause()));
        json.writeBooleanField("skipped", gap.source().skipped());
        Json.exact(json, "events", gap.events());
        Json.exact(json, "packets", gap.packets());
        Json.exact(json, "from", gap.fromNs());
        Json.exact(json, "to", gap.toNs());
    }

    /** Cell 0 is the one that holds the start of the page, and begins {@code lead} before it. */
    private void writeGrid(String name, TimeGrid grid) throws IOException {
        json.writeObjectFieldStart(name);
        json.writeNumberField("cell", grid.cellNs());
        json.writeNumberField("lead", contents.startNs() & (grid.cellNs() - 1));
        json.writeEndObject();
    }

    /** For each cell, how far it is from the previous one, and its count. */
    private void writeSeries(String name, TimeGrid.Series series, TimeGrid grid) throws IOException {
        json.writeArrayFieldStart(name);
        long previous = contents.startNs() >> grid.shift();
        for (int cell = 0; cell < series.size(); cell++) {
            json.writeNumber(series.number(cell) - previous);
            json.writeNumber(series.count(cell));
            previous = series.number(cell);
        }
        json.writeEndArray();
    }
}
