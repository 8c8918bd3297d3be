package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.RunQueueWait;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.events.SwitchCoverage;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the context switches and CPU samples of the threads that worked for each chosen span. */
final class ThreadPass {
    private static final int MAX_SWITCHES = 1_000_000;
    private static final int MAX_SAMPLES = 100_000;

    private record Watched(long threadId, ThreadHistory history) {}

    private final Map<ThreadIdentity, List<Watched>> watched = new HashMap<>();
    private final ThreadState.Reader states = new ThreadState.Reader();
    private final SampledStacks stacks;
    private int switches;
    private int samples;

    /** Gives each its {@link Evidence#threads}, and asks the stacks for those of the samples. */
    ThreadPass(Collection<Evidence> all, SampledStacks stacks) {
        this.stacks = stacks;
        all.forEach(this::watch);
    }

    static boolean reads(String name) {
        return switch (name) {
            case ThreadState.SWITCH, SwitchCoverage.NAME, RunQueueWait.NAME -> true;
            default -> name.equals(Sample.Kind.CPU.event);
        };
    }

    /** Takes the event or loss that the cursor is at. */
    void add(EventCursor event) {
        Loss loss = event.loss();
        if (loss != null) {
            lost(loss, event.process());
            return;
        }
        ThreadState state = states.read(event);
        if (state != null) {
            switched(event, state);
        } else if (event.definition().name().equals(Sample.Kind.CPU.event)) {
            sampled(Sample.read(event));
        } else {
            covered(SwitchCoverage.read(event), event.process());
            queued(RunQueueWait.read(event), event);
        }
    }

    private void watch(Evidence evidence) {
        Occurrence span = evidence.span;
        evidence.threads
                .computeIfAbsent(span.threadId(), first -> new ThreadHistory())
                .include(span.startNs(), span.endNs());
        Stream.concat(evidence.calls.slowestFirst().stream(), evidence.open.stream())
                .filter(call -> call.thread.id() >= 0)
                .forEach(call -> evidence.threads
                        .computeIfAbsent(call.thread.id(), first -> new ThreadHistory())
                        .include(Math.max(span.startNs(), call.startNs()), Math.min(span.endNs(), call.endNs())));
        evidence.threads.forEach((id, history) -> {
            for (ThreadIdentity key :
                    List.of(ThreadIdentity.of(span.process(), id), ThreadIdentity.of(span.process()))) {
                watched.computeIfAbsent(key, first -> new ArrayList<>()).add(new Watched(id, history));
            }
        });
    }

    private void switched(EventCursor event, ThreadState state) {
        long timeNs = event.timeNs();
        for (Watched one : at(ThreadIdentity.of(event.process(), event.threadId()))) {
            if (one.history().contains(timeNs)) {
                if (switches < MAX_SWITCHES) {
                    switches++;
                    one.history().add(timeNs, state);
                } else {
                    one.history().markSwitchesMissing();
                }
            }
        }
    }

    private void sampled(@Nullable Sample sample) {
        if (sample != null && samples < MAX_SAMPLES) {
            for (Watched one : at(ThreadIdentity.of(sample.process(), sample.threadId()))) {
                if (one.history().contains(sample.timeNs())) {
                    samples++;
                    one.history().add(sample);
                    stacks.want(sample);
                }
            }
        }
    }

    private void covered(@Nullable SwitchCoverage coverage, TracedProcess process) {
        if (coverage != null) {
            at(ThreadIdentity.of(process)).stream()
                    .filter(one -> coverage.threads().contains(one.threadId()))
                    .forEach(one -> one.history().cover(coverage));
        }
    }

    private void queued(@Nullable RunQueueWait wait, EventCursor event) {
        if (wait != null) {
            at(ThreadIdentity.of(event.process(), event.threadId()))
                    .forEach(one -> one.history().add(wait));
        }
    }

    /** A coverage event is written before it is known whether the switches reach the disk, or stay in a snapshot. */
    private void lost(Loss loss, TracedProcess process) {
        for (Watched one : loss.skipped() ? List.<Watched>of() : at(ThreadIdentity.of(process))) {
            if (loss.fromNs() <= one.history().toNs && loss.toNs() >= one.history().fromNs) {
                one.history().markSwitchesMissing();
            }
        }
    }

    private List<Watched> at(ThreadIdentity key) {
        return watched.getOrDefault(key, List.of());
    }
}
