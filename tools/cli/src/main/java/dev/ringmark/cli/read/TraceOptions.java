package dev.ringmark.cli.read;

import dev.ringmark.TraceId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments of the commands that read traces: which ones, and which of their events. */
final class TraceOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = TimeBound.Converter.class,
            description = "Only events from this time on: 2026-12-25T10:15:00.5Z, 10:15:00 (UTC), +2s after the first"
                    + " event, or -2s before the last.")
    @Nullable
    TimeBound from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = TimeBound.Converter.class,
            description = "Only events up to this time, including all of its last unit: 2026-12-25 includes that"
                    + " day, and 10:15 that minute. An offset such as +2s is a point.")
    @Nullable
    TimeBound to;

    @Option(
            names = {"-e", "--events"},
            paramLabel = "PATTERN",
            description = "Only events whose name matches. * stands for any text, a leading ! excludes, and commas"
                    + " separate patterns.")
    List<String> events = new ArrayList<>();

    @Option(
            names = {"-x", "--exclude"},
            paramLabel = "PATTERN",
            description = "Leave out events whose name matches.")
    List<String> exclusions = new ArrayList<>();

    @Option(
            names = {"-p", "--pid"},
            paramLabel = "PID",
            description = "Only this process. It may be repeated.")
    List<String> pids = new ArrayList<>();

    @Option(names = "--service", paramLabel = "PATTERN", description = "Only processes whose name matches.")
    List<String> services = new ArrayList<>();

    @Option(names = "--thread", paramLabel = "PATTERN|ID", description = "Only threads whose name or id matches.")
    List<String> threads = new ArrayList<>();

    @Option(
            names = "--filter",
            paramLabel = "CONDITION",
            description = "Only events that match, as in 'qty > 100 && symbol == \"AB*\"'.")
    @Nullable
    String filter;

    @Option(
            names = "--trace-id",
            paramLabel = "ID",
            converter = TraceIdConverter.class,
            description = "Only the events of this request: hex digits, a UUID, a traceparent header, or the text"
                    + " that the service gave to TraceId.of.")
    @Nullable
    TraceId traceId;

    /** Whether {@link #traceId} also selects the requests that answered its calls. */
    boolean followsCalls;

    @Parameters(paramLabel = "DIR", arity = "1..*", description = "A trace, or a directory to search for traces.")
    List<Path> directories = new ArrayList<>();

    /** The selecting options in a canonical form. Empty if there are none. */
    String describeSelection() {
        StringJoiner text = new StringJoiner(" ");
        Map<String, List<?>> given = new TreeMap<>(Map.of(
                "events",
                events,
                "exclude",
                exclusions,
                "pid",
                pids,
                "service",
                services,
                "thread",
                threads,
                "filter",
                Stream.ofNullable(filter).toList(),
                "trace-id",
                Stream.ofNullable(traceId).toList(),
                "from",
                Stream.ofNullable(from).map(TimeBound::text).toList(),
                "to",
                Stream.ofNullable(to).map(TimeBound::text).toList()));
        given.forEach((flag, values) -> values.forEach(value -> text.add("--" + flag + " '" + value + "'")));
        return text.toString();
    }

    boolean selectsBesidesRequest() {
        return from != null
                || to != null
                || filter != null
                || events.size() + exclusions.size() + pids.size() + services.size() + threads.size() > 0;
    }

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
