package dev.ringmark.daemon.status;

import dev.ringmark.daemon.status.RunStatus.Recording;
import dev.ringmark.daemon.status.RunStatus.Rings;
import dev.ringmark.daemon.status.RunStatus.State;
import dev.ringmark.format.LossCause;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.RingCounters;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** A status in Prometheus's text format, version 0.0.4. Alerts depend on the names, so they never change. */
final class PrometheusText {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final String COUNTER = "counter";
    private static final String GAUGE = "gauge";

    private final RunStatus status;
    private final StringBuilder text = new StringBuilder();

    /** The format wants all samples of a metric together, under its heading. */
    private String metric = "";

    private PrometheusText(RunStatus status) {
        this.status = status;
    }

    static String of(RunStatus status, long daemonErrors) {
        PrometheusText out = new PrometheusText(status);
        out.heading("daemon_errors_total", COUNTER, "Problems that this daemon has reported.");
        out.text.append(out.metric).append(' ').append(daemonErrors).append('\n');
        out.recordings();
        out.counter("events_total", COUNTER, "Events written to the rings.", RingCounters::events);
        out.missing("lost_events_total", "Selected events that were lost.", false);
        out.missing("skipped_events_total", "Events left out by sampling or a rate limit.", true);
        out.counter("ring_used_bytes", GAUGE, "Size of the packets in the rings.", RingCounters::usedBytes);
        out.counter("ring_capacity_bytes", GAUGE, "The most that the rings hold.", RingCounters::usableBytes);
        out.counter("triggers_total", COUNTER, "Triggers that asked for a snapshot.", RingCounters::triggers);
        out.spools("spool_used_bytes", "What waits for a relay.", Spools.Status::bytes);
        out.spools("spool_capacity_bytes", "The most that may wait for a relay.", Spools.Status::limitBytes);
        out.spools("spool_failing", "1 while sending fails.", spool -> spool.problem() == null ? 0 : 1);
        return out.text.toString();
    }

    private void recordings() {
        heading("processes", GAUGE, "Processes that have rings for a recording, by their state.");
        for (Recording recording : status.recordings()) {
            for (State state : State.values()) {
                sample(
                        labelsOf(recording) + label("state", state.label()),
                        recording.processes().stream()
                                .filter(rings -> rings.state() == state)
                                .count());
            }
        }
        heading("refusals", GAUGE, "Processes that are selected but cannot record.");
        for (Recording recording : status.recordings()) {
            sample(labelsOf(recording), recording.refusals().size());
        }
    }

    private void spools(String name, String help, ToLongFunction<Spools.Status> value) {
        heading(name, GAUGE, help);
        for (Spools.Status spool : status.spools()) {
            sample(
                    label("recording", spool.recording())
                            + label("spool", spool.path().getFileName().toString())
                            + label("to", spool.relay()),
                    value.applyAsLong(spool));
        }
    }

    private void counter(String name, String type, String help, ToLongFunction<RingCounters> value) {
        heading(name, type, help);
        forEachProcess((labels, counters) -> sample(labels, value.applyAsLong(counters)));
    }

    /** Includes zero counts, since Prometheus's rate() misses the increase with which a series first appears. */
    private void missing(String name, String help, boolean skips) {
        heading(name, COUNTER, help);
        forEachProcess((labels, counters) -> counters.missing().forEach((cause, count) -> {
            if (cause.isSkip() == skips && cause != LossCause.OVERWRITTEN) {
                sample(labels + label("cause", cause.label()), count);
            }
        }));
    }

    /** Prometheus reserves the label {@code instance}. */
    private void forEachProcess(BiConsumer<String, RingCounters> action) {
        for (Recording recording : status.recordings()) {
            for (Rings rings : recording.processes()) {
                if (rings.counters() != null) {
                    action.accept(
                            labelsOf(recording)
                                    + label("service", rings.who().service())
                                    + label("pid", Long.toString(rings.who().pid()))
                                    + label("instance_id", rings.who().instance()),
                            rings.counters());
                }
            }
        }
    }

    private void heading(String name, String type, String help) {
        metric = "ringmark_" + name;
        text.append("# HELP " + metric + " " + help + "\n# TYPE " + metric + " " + type + "\n");
    }

    private void sample(String labels, long value) {
        text.append(metric + "{" + labels.substring(1) + "} " + value + "\n");
    }

    private static String labelsOf(Recording recording) {
        return label("recording", recording.name()) + label("recording_id", recording.id());
    }

    /** With a comma before it. */
    private static String label(String name, String value) {
        return "," + name + "=\""
                + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
