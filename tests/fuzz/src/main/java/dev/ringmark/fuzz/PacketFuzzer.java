package dev.ringmark.fuzz;

import dev.ringmark.analysis.print.CsvPrinter;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.analysis.stats.Breakdown;
import dev.ringmark.analysis.stats.StatsText;
import dev.ringmark.analysis.stats.TraceStats;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TimeRange;
import dev.ringmark.decoder.TraceCut;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Any bytes as a stream decode without an exception, in every form of output, and can be cut. The input's first byte
 * picks the metadata among the files in the directory that {@code fuzz.metadata} names.
 */
public final class PacketFuzzer {
    private static final List<byte[]> METADATA = new ArrayList<>();

    private PacketFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(Objects.requireNonNull(System.getProperty("fuzz.metadata"))))) {
            for (Path file : files.sorted().toList()) {
                METADATA.add(Files.readAllBytes(file));
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException, TraceException {
        if (input.length == 0) {
            return;
        }
        byte[] metadata = METADATA.get(Byte.toUnsignedInt(input[0]) % METADATA.size());
        List<Path> trace = List.of(Scratch.trace(metadata, Arrays.copyOfRange(input, 1, input.length)));
        OutputStream out = OutputStream.nullOutputStream();
        try (EventCursor cursor = EventCursor.open(trace, damage -> {})) {
            switch (input.length % 6) {
                case 0 -> TextPrinter.print(cursor, out);
                case 1 -> JsonPrinter.print(cursor, out, true);
                case 2 -> new CsvPrinter(cursor, out, true).print();
                case 3 -> StatsText.write(TraceStats.collect(cursor, new Breakdown("$thread", true, "v"), 3), out);
                case 4 -> printSecondHalf(cursor, out);
                default -> cut(cursor);
            }
        }
    }

    private static void printSecondHalf(EventCursor cursor, OutputStream out) throws IOException {
        TimeRange range = cursor.timeRange();
        if (range != null) {
            cursor.select(new Selection()
                    .between(range.fromNs() / 2 + range.toNs() / 2, range.toNs())
                    .where("!(v == 1)"));
            TextPrinter.print(cursor, out);
        }
    }

    private static void cut(EventCursor cursor) throws IOException {
        cursor.select(new Selection().where("!(v == 1)"));
        try {
            TraceCut.write(cursor, Scratch.empty("cut"));
        } catch (IOException e) {
            if (!String.valueOf(e.getMessage()).contains("cannot be cut")) {
                throw e;
            }
        }
    }
}
