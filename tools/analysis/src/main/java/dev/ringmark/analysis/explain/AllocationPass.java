package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.spans.SampleOwners;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what was allocated before some pauses of the collector. It takes two passes: the samples, then their spans. */
final class AllocationPass {
    static final long MAX_WINDOW_NS = TimeUnit.SECONDS.toNanos(10);

    /** A window reaches back over earlier pauses until it has this many samples. */
    private static final int WANTED_SAMPLES = 30;

    private static final int MAX_SAMPLES = 100_000;
    private static final int MAX_SHOWN = 3;

    private static final class Window {
        final ThreadIdentity process;
        final long toNs;
        final List<Sample> samples = new ArrayList<>();
        final NavigableSet<Long> earlierPausesNs = new TreeSet<>();
        long fromNs;

        Window(ThreadIdentity process, long toNs) {
            this.process = process;
            this.toNs = toNs;
            fromNs = toNs - MAX_WINDOW_NS;
        }

        boolean contains(TracedProcess other, long timeNs) {
            return fromNs <= timeNs && timeNs < toNs && process.equals(ThreadIdentity.of(other));
        }

        void narrow() {
            fromNs = samples.stream().mapToLong(Sample::timeNs).min().orElse(toNs);
            earlierPausesNs.descendingSet().stream()
                    .filter(pauseNs -> samples.stream()
                                    .filter(sample -> sample.timeNs() >= pauseNs)
                                    .count()
                            >= WANTED_SAMPLES)
                    .findFirst()
                    .ifPresent(pauseNs -> fromNs = pauseNs);
            samples.removeIf(sample -> sample.timeNs() < fromNs);
        }
    }

    private final Map<JvmEvent, Window> windows = new HashMap<>();
    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final SampledStacks stacks;
    private @Nullable SampleOwners owners;
    private int samples;

    AllocationPass(SampledStacks stacks) {
        this.stacks = stacks;
    }

    static boolean reads(String name) {
        return name.equals(Sample.Kind.ALLOCATION.event) || name.equals(JvmEvent.GC_PAUSE);
    }

    void watch(JvmEvent pause, TracedProcess process) {
        windows.put(pause, new Window(ThreadIdentity.of(process), pause.startNs()));
    }

    /** Takes the event that the first pass is at, which must not be a loss. */
    void add(EventCursor event) {
        Sample sample = Sample.read(event);
        JvmEvent pause = jvm.read(event);
        boolean isKept = false;
        for (Window window : windows.values()) {
            if (sample != null && samples < MAX_SAMPLES && window.contains(event.process(), sample.timeNs())) {
                isKept = window.samples.add(sample);
            } else if (pause != null && window.contains(event.process(), pause.endNs())) {
                window.earlierPausesNs.add(pause.endNs());
            }
        }
        samples += isKept ? 1 : 0;
    }

    boolean hasSamples() {
        return samples > 0;
    }

    /** Ends the first pass, and returns what takes the events of the second. */
    SampleOwners findOwners(EventCursor cursor, List<String> chosenFields) {
        windows.values().forEach(Window::narrow);
        List<Sample> all = windows.values().stream()
                .flatMap(window -> window.samples.stream())
                .toList();
        all.forEach(stacks::want);
        owners = new SampleOwners(all, cursor, chosenFields);
        return owners;
    }

    /** Null if the samples show nothing. */
    @Nullable
    Allocations before(JvmEvent pause) {
        Window window = windows.get(pause);
        SampleOwners found = owners;
        if (window == null || found == null) {
            return null;
        }
        long bytes = bytesOf(window.samples);
        List<Allocations.Share> operations = largest(window.samples, bytes, sample -> ownerOf(sample, found), false);
        List<Allocations.Share> sites = largest(window.samples, bytes, this::siteOf, true);
        return operations.isEmpty() && sites.isEmpty()
                ? null
                : new Allocations(window.toNs - window.fromNs, window.samples.size(), bytes, operations, sites);
    }

    private static List<Allocations.Share> largest(
            List<Sample> samples, long bytes, Function<Sample, String> key, boolean withType) {
        return samples.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(group -> !group.getKey().isEmpty() && group.getValue().size() >= HotCode.LEAST_SAMPLES)
                .map(group -> new Allocations.Share(
                        group.getKey() + (withType ? mainTypeOf(group.getValue()) : ""),
                        bytesOf(group.getValue()),
                        group.getValue().size()))
                .filter(share -> share.bytes() > bytes / 10)
                .sorted(Comparator.comparingLong(share -> -share.bytes()))
                .limit(MAX_SHOWN)
                .toList();
    }

    private static String ownerOf(Sample sample, SampleOwners owners) {
        SampleOwners.Owner owner = owners.of(sample);
        return owner != null
                ? owner.operation().title()
                : Labels.thread(sample.threadId(), sample.threadName()) + ", outside known spans";
    }

    private String siteOf(Sample sample) {
        List<String> frames = stacks.of(sample).frames();
        return Objects.requireNonNullElse(StackFrames.firstOwn(frames), frames.isEmpty() ? "" : frames.get(0));
    }

    private static String mainTypeOf(List<Sample> samples) {
        long bytes = bytesOf(samples);
        return samples.stream()
                .collect(Collectors.groupingBy(sample -> Objects.requireNonNullElse(sample.type(), "")))
                .entrySet()
                .stream()
                .filter(type -> !type.getKey().isEmpty() && bytesOf(type.getValue()) > bytes / 2)
                .map(type -> ", mostly " + type.getKey())
                .findFirst()
                .orElse("");
    }

    private static long bytesOf(List<Sample> samples) {
        return samples.stream().mapToLong(Sample::weight).sum();
    }
}
