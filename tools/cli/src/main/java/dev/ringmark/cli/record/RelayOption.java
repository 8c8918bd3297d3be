package dev.ringmark.cli.record;

import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.protocol.ZstdCompressor;
import dev.ringmark.relay.send.LinkSettings;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options for sending a recording to a relay, and for spooling it on the way. */
final class RelayOption {
    @Mixin
    LinkFlags link = new LinkFlags();

    @Option(names = "--compress", description = "Compress with zstd: the files, or with --to what is sent.")
    boolean compress;

    @Option(
            names = "--spool",
            paramLabel = "DIR",
            description = "Keep in DIR what the relay has not acknowledged yet. Default: the run directory, in memory.")
    @Nullable
    Path spool;

    @Option(
            names = "--spool-size",
            paramLabel = "SIZE",
            description = "How much may wait for the relay. What does not fit is counted as lost. Default: "
                    + (LinkSettings.DEFAULT_SPOOL_BYTES >> 20) + " MiB.")
    @Nullable
    String spoolSize;

    /** Null if the recording goes to a directory. */
    @Nullable
    LinkSettings toLink(OutputOption output) {
        if (link.to != null && output.given != null) {
            throw new IllegalArgumentException("a recording goes either to a directory (-o) or to a relay (--to)");
        }
        return link.toLink(compress && link.to != null, spool, spoolSize);
    }

    /** Those options, with compression if the recording goes to a directory. */
    RecordingOptions addTo(RecordingOptions options) throws IOException {
        return compress && link.to == null ? compressing(options) : options;
    }

    /** Throws if zstd cannot be loaded. */
    static RecordingOptions compressing(RecordingOptions options) throws IOException {
        new ZstdCompressor().load();
        return options.with(OptionKey.COMPRESS, "true");
    }
}
