package dev.ringmark.analysis.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps every row while they fit. Then the group that takes the most room is halved at random, again and again, so that
 * rare names and failures stay whole while frequent ones are sampled evenly over all of the trace.
 */
final class RowSampler {
    private static final class Group {
        final ArrayList<Row> rows = new ArrayList<>();
        long bytes;
        int halvings;
    }

    /** For each name, the ordinary rows and then the spans that failed or never ended. */
    private final List<Group> groups = new ArrayList<>();

    private long maxBytes;
    private long bytes;
    private long offered;

    RowSampler(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    void offer(int name, Row row) {
        offered++;
        int index = 2 * name + (row.failure() == null && row.durationNs() != Row.OPEN ? 0 : 1);
        while (groups.size() <= index) {
            groups.add(new Group());
        }
        Group group = groups.get(index);
        if (survives(row, group.halvings)) {
            group.rows.add(row);
            group.bytes += row.bytes();
            bytes += row.bytes();
            fit();
        }
    }

    void halve() {
        maxBytes = bytes / 2;
        fit();
    }

    long offered() {
        return offered;
    }

    List<Row> rows() {
        return groups.stream().flatMap(group -> group.rows.stream()).toList();
    }

    private void fit() {
        while (bytes > maxBytes) {
            long most = Collections.max(groups, Comparator.comparingLong(group -> group.bytes)).bytes;
            // Halves all the largest: among thousands of groups, one frees too little to pay for the search.
            for (Group group : groups) {
                if (group.bytes >= most - most / 8 && bytes > maxBytes - maxBytes / 32) {
                    halve(group);
                }
            }
        }
    }

    private void halve(Group group) {
        group.halvings++;
        group.rows.removeIf(row -> !survives(row, group.halvings));
        group.rows.trimToSize();
        bytes -= group.bytes;
        group.bytes = group.rows.stream().mapToLong(Row::bytes).sum();
        bytes += group.bytes;
    }

    /**
     * Decides by a hash, since every second row may well be the same thread's. The same trace gives the same sample.
     */
    private static boolean survives(Row row, int halvings) {
        long hash = row.serial() * 0x9E3779B97F4A7C15L;
        hash = (hash ^ (hash >>> 32)) * 0xBF58476D1CE4E5B9L;
        return Long.numberOfLeadingZeros(hash) >= halvings;
    }
}
