package dev.ringmark.cli.read;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.samples.CollapsedStacks;
import dev.ringmark.analysis.samples.DurationShare;
import dev.ringmark.cli.terminal.NameConverter;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code export} that choose the samples of a flame graph. */
final class CollapsedOptions {
    enum Samples {
        CPU,
        ALLOC
    }

    @Option(
            names = "--samples",
            paramLabel = "cpu|alloc",
            converter = SamplesConverter.class,
            description = "For collapsed: count CPU samples (the default), or allocated bytes.")
    @Nullable
    Samples samples;

    @Option(
            names = "--operation",
            paramLabel = "OPERATION",
            description =
                    "For collapsed: only the samples in spans of this operation or name, as in 'GET /orders/{id}'.")
    @Nullable
    String operation;

    @Option(
            names = "--slowest",
            paramLabel = "SHARE",
            converter = ShareConverter.class,
            description = "For collapsed: only in the slowest spans of each operation, as in 1%%.")
    @Nullable
    DurationShare slowest;

    @Option(
            names = "--typical",
            description = "For collapsed: only in the middle half of each operation's spans, by duration.")
    boolean typical;

    /** What is wrong with them, or null. */
    @Nullable
    String mistakeFor(ExportFormat format) {
        if (format != ExportFormat.COLLAPSED && (samples != null || operation != null || slowest != null || typical)) {
            return "--samples, --operation, --slowest and --typical need --format collapsed";
        }
        return slowest != null && typical ? "give --slowest or --typical, and export twice to compare them" : null;
    }

    List<String> write(EventCursor cursor, TraceOptions options, OutputStream out) throws IOException {
        DurationShare share = slowest != null ? slowest : typical ? DurationShare.TYPICAL : null;
        boolean choosesSpans = operation != null
                || share != null
                || options.filter != null
                || options.traceId != null
                || options.events.size() + options.exclusions.size() > 0;
        return CollapsedStacks.write(
                cursor,
                samples == Samples.ALLOC ? Sample.Kind.ALLOCATION : Sample.Kind.CPU,
                choosesSpans
                        ? new CollapsedStacks.Spans(operation, Objects.requireNonNullElse(share, DurationShare.ALL))
                        : null,
                out);
    }

    static final class SamplesConverter extends NameConverter<Samples> {
        SamplesConverter() {
            super(Samples.values());
        }
    }

    static final class ShareConverter implements ITypeConverter<DurationShare> {
        @Override
        public DurationShare convert(String value) {
            double percent = value.matches("\\d{1,3}(\\.\\d{1,9})?%") ? Double.parseDouble(value.replace("%", "")) : 0;
            if (percent <= 0 || percent > 100) {
                throw new TypeConversionException("'" + value + "' is not a share above 0% and up to 100%, such as 1%");
            }
            return DurationShare.slowest(percent);
        }
    }
}
