/** Histograms of fields and spans, with no recording. */
module dev.ringmark.histogram {
    requires dev.ringmark;
    requires transitive HdrHistogram;

    exports dev.ringmark.histogram;

    provides dev.ringmark.probe.ProbeModule with dev.ringmark.histogram.internal.HistogramModule;
}
