package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.report.NameCounts.Timed;
import dev.ringmark.analysis.samples.ChosenSpans;
import dev.ringmark.analysis.samples.DurationShare;
import dev.ringmark.analysis.samples.ResolvedSample;
import dev.ringmark.analysis.samples.SampleFeed;
import dev.ringmark.analysis.samples.SampleJoin;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The samples of a page: summed up for each operation and share of its durations, and one by one as far as they fit. */
final class SampleProfiles implements SampleJoin.Listener<SampleProfiles.Placed, SampleProfiles.Profile> {
    /** By their names in the page. */
    private static final List<Map.Entry<String, DurationShare>> SHARES = List.of(
            Map.entry("all", DurationShare.ALL),
            Map.entry("slowest1", DurationShare.slowest(1)),
            Map.entry("slowest10", DurationShare.slowest(10)),
            Map.entry("typical", DurationShare.TYPICAL));

    record Placed(TracedThread.Key thread, long timeNs, Sample.Kind kind, int node, long weight) {}

    private record Cell(Sample.Kind kind, int node) {}

    static final class Profile {
        private final int operation;
        private final String share;

        /** The number of samples, and their weight. */
        private final Map<Cell, long[]> cells = new LinkedHashMap<>(2);

        private long spans;
        private long leastNs = Long.MAX_VALUE;
        private long mostNs;

        private Profile(int operation, String share) {
            this.operation = operation;
            this.share = share;
        }
    }

    private final NameCounts names;
    private final ThreadTimes requests;
    private final int limit;
    private final FrameTree tree;
    private final Profile everything = new Profile(-1, "all");
    private final Map<Timed, List<Profile>> byOperation = new LinkedHashMap<>();
    private final List<Placed> inRequests = new ArrayList<>();
    private final List<Placed> others = new ArrayList<>();

    /** Seeded, so that one trace has one page. */
    private final SplittableRandom random = new SplittableRandom(1);

    private long otherCount;
    private int cells;
    private long missed;
    private long partialSpans;
    private boolean requestsLackSome;

    /** Keeps {@code limit} samples in the requests and as many others, and a few times as many stacks and sums. */
    SampleProfiles(NameCounts names, ThreadTimes requests, int limit) {
        this.names = names;
        this.requests = requests;
        this.limit = limit;
        tree = new FrameTree(3 * limit);
    }

    void read(EventCursor source, BoundedOperations operations, Set<Sample.Kind> kinds) {
        try (SampleFeed feed = new SampleFeed(source, kinds);
                ChosenSpans spans = new ChosenSpans(source)) {
            partialSpans = new SampleJoin<>(feed, spans, operations, this).run();
            missed = feed.missed();
        }
    }

    @Override
    public Placed read(ResolvedSample resolved) {
        Sample sample = resolved.sample();
        TracedThread.Key thread = TracedThread.Key.of(sample.process(), sample.threadId());
        Placed placed =
                new Placed(thread, sample.timeNs(), sample.kind(), tree.nodeOf(resolved.levels()), sample.weight());
        count(everything, placed);
        boolean isInRequest = requests.overlaps(thread, placed.timeNs, placed.timeNs);
        requestsLackSome |= isInRequest && inRequests.size() == limit;
        if (isInRequest && inRequests.size() < limit) {
            inRequests.add(placed);
        } else if (otherCount++ < limit) {
            others.add(placed);
        } else {
            long place = random.nextLong(otherCount);
            if (place < limit) {
                others.set((int) place, placed);
            }
        }
        return placed;
    }

    @Override
    public List<Profile> groupsOf(Operation operation, EventCursor end) {
        Timed timed = names.known(end.definition(), operation.label());
        if (timed == null || timed.ranks.count() == 0) {
            return List.of();
        }
        List<Profile> all = byOperation.computeIfAbsent(
                timed,
                first -> SHARES.stream()
                        .map(share -> new Profile(timed.index, share.getKey()))
                        .toList());
        long durationNs = end.spanDurationNs();
        long rank = timed.ranks.nextRank(durationNs);
        List<Profile> groups = new ArrayList<>(SHARES.size());
        for (int i = 0; i < SHARES.size(); i++) {
            if (SHARES.get(i).getValue().includes(rank, timed.ranks.count())) {
                Profile profile = all.get(i);
                profile.spans++;
                profile.leastNs = Math.min(profile.leastNs, durationNs);
                profile.mostNs = Math.max(profile.mostNs, durationNs);
                groups.add(profile);
            }
        }
        return groups;
    }

    @Override
    public void count(Profile profile, Placed sample) {
        Cell cell = new Cell(sample.kind, sample.node);
        if (!profile.cells.containsKey(cell) && ++cells > 4 * limit) {
            cell = new Cell(sample.kind, tree.rest(0));
        }
        long[] sums = profile.cells.computeIfAbsent(cell, first -> new long[2]);
        sums[0]++;
        sums[1] = LossCounts.sum(sums[1], sample.weight);
    }

    boolean isEmpty() {
        return everything.cells.isEmpty();
    }

    /** One sentence for each way in which the page holds less than the trace. */
    List<String> aggregation() {
        List<String> ways = new ArrayList<>();
        if (otherCount > limit) {
            ways.add("The time line has a random " + Labels.count(limit) + " of the JVM's samples"
                    + (requestsLackSome ? "" : ", and all in the listed requests") + ". The flame graphs count all.");
        }
        ways.addAll(flameAggregation());
        return ways;
    }

    List<String> flameAggregation() {
        List<String> ways = new ArrayList<>();
        if (tree.overflowed()) {
            ways.add("There are too many stacks. In the flame graphs the latest end in [more frames].");
        }
        if (partialSpans > 0) {
            ways.add(Texts.counted(partialSpans, "span")
                    + " lasted too long for the flame graphs to keep the earliest samples.");
        }
        return ways;
    }

    /** Takes the index of each thread's lane. A sample on another thread is only in the sums. */
    void write(JsonGenerator json, Map<TracedThread.Key, Integer> lanes, long originNs) throws IOException {
        json.writeObjectFieldStart("samples");
        json.writeNumberField("missed", missed);
        json.writeBooleanField("complete", otherCount <= limit);
        json.writeBooleanField("completeInRequests", !requestsLackSome);
        tree.write(json);
        List<Placed> placed = Stream.concat(inRequests.stream(), others.stream())
                .filter(sample -> lanes.containsKey(sample.thread))
                .sorted(Comparator.comparingLong(Placed::timeNs))
                .toList();
        Json.array(json, "time", placed, sample -> json.writeNumber(sample.timeNs - originNs));
        Json.array(json, "lane", placed, sample -> json.writeNumber(lanes.getOrDefault(sample.thread, 0)));
        Json.array(json, "kind", placed, sample -> json.writeNumber(numberOf(sample.kind)));
        Json.array(json, "node", placed, sample -> json.writeNumber(sample.node));
        Json.array(json, "weight", placed, sample -> json.writeNumber(sample.weight));
        List<Profile> profiles = Stream.concat(
                        Stream.of(everything), byOperation.values().stream().flatMap(List::stream))
                .toList();
        Json.objects(json, "profiles", profiles, profile -> writeProfile(json, profile));
        json.writeEndObject();
    }

    /** As {@code activity.js} has them. */
    private static int numberOf(Sample.Kind kind) {
        return kind == Sample.Kind.CPU ? 0 : 1;
    }

    private static void writeProfile(JsonGenerator json, Profile profile) throws IOException {
        json.writeNumberField("operation", profile.operation);
        json.writeStringField("share", profile.share);
        json.writeNumberField("spans", profile.spans);
        json.writeNumberField("least", Math.min(profile.leastNs, profile.mostNs));
        json.writeNumberField("most", profile.mostNs);
        Json.array(
                json,
                "cells",
                profile.cells.entrySet(),
                cell -> json.writeArray(
                        new long[] {
                            numberOf(cell.getKey().kind), cell.getKey().node, cell.getValue()[0], cell.getValue()[1]
                        },
                        0,
                        4));
    }
}
