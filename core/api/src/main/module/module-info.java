/** Markers, tracepoints, spans and probes. */
module dev.ringmark {
    exports dev.ringmark;
    exports dev.ringmark.probe;
    exports dev.ringmark.spi to dev.ringmark.recorder, dev.ringmark.jul, dev.ringmark.log4j, dev.ringmark.logback,
            dev.ringmark.opentelemetry;

    uses dev.ringmark.spi.Recorder;
}
