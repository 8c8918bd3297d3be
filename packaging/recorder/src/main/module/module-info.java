/** The recorder. A service that only has markers gets it from the module path, without requiring it. */
module dev.ringmark.recorder {
    requires transitive dev.ringmark;

    exports dev.ringmark.recording;

    uses dev.ringmark.consumer.zstd.Compressor;
    uses dev.ringmark.probe.ProbeModule;

    provides dev.ringmark.spi.Recorder with dev.ringmark.recorder.RecorderProvider;
}
