package dev.ringmark.cli;

import dev.ringmark.TraceId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments of the commands that read traces: which ones, and which of their events. */
final class TraceOptions {
    @Option(
            names = "--trace-id",
            paramLabel = "ID",
            converter = TraceIdConverter.class,
            description = "Only the events of this request: hex digits, a UUID, a traceparent header, or the text"
                    + " that the service gave to TraceId.of.")
    @Nullable
    TraceId traceId;

    @Parameters(paramLabel = "DIR", arity = "1..*", description = "A trace, or a directory to search for traces.")
    List<Path> directories = new ArrayList<>();

    static final class TraceIdConverter implements ITypeConverter<TraceId> {
        @Override
        public TraceId convert(String value) {
            TraceId id = TraceId.of(value);
            if (id.equals(TraceId.NONE)) {
                throw new TypeConversionException("'" + value + "' names no request, as it is blank or all zeros");
            }
            return id;
        }
    }
}
