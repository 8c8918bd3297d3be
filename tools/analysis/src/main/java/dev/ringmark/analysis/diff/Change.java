package dev.ringmark.analysis.diff;

import java.util.OptionalDouble;

/**
 * How a percentile changed.
 *
 * @param share of its earlier value: 0.3 if it grew by 30%, and -0.5 if it halved
 * @param noise the largest such share in that direction that two runs of one service could show; not negative, and
 *     empty if the spans do not tell
 */
public record Change(double share, OptionalDouble noise) {
    public boolean grew() {
        return noise.isPresent() && share > noise.getAsDouble();
    }

    public boolean shrank() {
        return noise.isPresent() && -share > noise.getAsDouble();
    }
}
