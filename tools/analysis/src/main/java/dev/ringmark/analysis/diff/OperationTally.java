package dev.ringmark.analysis.diff;

/** One operation in one set of traces. */
record OperationTally(OperationChange.Figures figures, OrderedSample sample) {
    double failedShare() {
        return (double) figures.failed() / (double) figures.count();
    }
}
