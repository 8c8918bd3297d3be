package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.text.Labels;
import java.util.List;

/**
 * Who allocated most before a pause of the collector, estimated from samples.
 *
 * @param windowNs how far back they go: to an earlier pause
 * @param operations the largest first, like the sites; each has a tenth of the bytes or more
 * @param sites the service's innermost frame, and the type that was mostly allocated there
 */
public record Allocations(long windowNs, int samples, long bytes, List<Share> operations, List<Share> sites) {
    public record Share(String text, long bytes, int samples) {}

    /** As in {@code 82% by GET /export (41 samples)}. */
    String describe(Share share, String preposition) {
        return Math.round(100.0 * (double) share.bytes() / (double) bytes) + "% " + preposition + " " + share.text()
                + " (" + Labels.count(share.samples()) + " samples)";
    }
}
