package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.PoolRelease;
import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanName;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.ThreadKey;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span that ran during one that is being explained, on its thread or for its request. */
final class Call extends SpanNode {
    static final String QUEUE = "executor:queue";

    /** A text field of a span whose definition names no operation. */
    record Text(String field, String value) {}

    final long id;
    final String threadName;
    Operation operation;
    List<Text> texts = List.of();

    /** Escaped for a terminal, like the failure. */
    String values = "";

    @Nullable
    String failure;

    /** Its thread then did other things, whose waits are not this call's. */
    boolean endedElsewhere;

    @Nullable
    RemoteCall remote;

    int bytes = 180;

    /** All calls that are nested together are of one process. */
    Call(EventCursor event, Operation operation, long startNs) {
        super(operation.name(), new ThreadKey(0, event.threadId()), RequestId.of(event), startNs, OPEN);
        this.operation = operation;
        id = event.spanId();
        threadName = Labels.thread(event.threadId(), event.threadName());
    }

    /** The time that a task spent in its pool's queue. It is on no thread, so it has a negative thread id of its own. */
    Call(Call task, HandOff queued) {
        super(
                SpanName.plain(QUEUE),
                new ThreadKey(0, task.id | Long.MIN_VALUE),
                task.request,
                task.startNs() - queued.queuedNs(),
                task.startNs());
        id = ~task.id;
        threadName = "";
        operation = new Operation(name, queued.pool());
        handOff = new HandOff(queued.pool(), 0, queued.submitterId());
    }

    /** Whether it is a wait for one of a pool's threads or connections. */
    boolean waitsForPool() {
        return name.text().equals(QUEUE) || name.text().equals(PoolRelease.CONNECT);
    }
}
