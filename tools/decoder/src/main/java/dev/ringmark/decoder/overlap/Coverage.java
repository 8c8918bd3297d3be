package dev.ringmark.decoder.overlap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.overlap.OverwriteCounter.Counted;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What some traces hold, by recording. Datasets store its text, so that form must stay readable. Times are as stored,
 * and texts are URL-encoded.
 *
 * <pre>
 * recording KEY                     the lines up to the next of these are about it
 * clock KEY
 * events RING FIRST LAST            each end is a time, then ",only" or ",except", then ",THREAD" for each
 * loss CAUSE FROM TO EVENTS
 * snapshot OVERWRITTEN_BEFORE OVERWRITTEN WRITTEN COMPLETE_FROM LAST
 * </pre>
 */
public final class Coverage {
    final Map<String, RecordingCoverage> byRecording = new TreeMap<>();

    public String toText() {
        StringBuilder text = new StringBuilder();
        byRecording.forEach((key, recording) -> {
            line(text, "recording", encode(key));
            recording.clockKeys.forEach(clock -> line(text, "clock", encode(clock)));
            for (EventRange range : recording.events.all()) {
                line(text, "events", range.ring(), textOf(range.first()), textOf(range.last()));
            }
            for (LossRange loss : recording.losses) {
                line(text, "loss", encode(loss.cause()), loss.fromCycles(), loss.toCycles(), loss.events());
            }
            for (Counted each : recording.snapshots) {
                line(
                        text,
                        "snapshot",
                        each.overwrittenBefore(),
                        each.overwritten(),
                        each.written(),
                        each.completeFromCycles(),
                        each.lastCycles());
            }
        });
        return text.toString();
    }

    /** Throws {@link IllegalArgumentException} if the text is not from {@link #toText}. */
    public void addText(String text) {
        RecordingCoverage recording = null;
        int number = 0;
        for (String line : text.lines().toList()) {
            String[] words = line.split(" ", -1);
            number++;
            try {
                if (words.length == 2 && words[0].equals("recording")) {
                    recording = byRecording.computeIfAbsent(decode(words[1]), first -> new RecordingCoverage());
                } else if (recording == null || !add(words, recording)) {
                    throw new IllegalArgumentException("it is unknown");
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("line " + number + " is no part of a cursor's coverage", e);
            }
        }
    }

    private static boolean add(String[] words, RecordingCoverage to) {
        switch (words[0] + "/" + (words.length - 1)) {
            case "clock/1" -> to.clockKeys.add(decode(words[1]));
            case "events/3" -> to.events.add(new EventRange(number(words[1]), endOf(words[2]), endOf(words[3])));
            case "loss/4" ->
                to.losses.add(new LossRange(decode(words[1]), number(words[2]), number(words[3]), number(words[4])));
            case "snapshot/5" ->
                to.snapshots.add(new Counted(
                        number(words[1]), number(words[2]), number(words[3]), number(words[4]), number(words[5])));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static void line(StringBuilder text, String kind, Object... values) {
        text.append(kind);
        for (Object value : values) {
            text.append(' ').append(value);
        }
        text.append('\n');
    }

    private static String textOf(RangeEnd end) {
        StringJoiner text =
                new StringJoiner(",").add(Long.toString(end.cycles())).add(end.allBut() ? "except" : "only");
        end.threads().stream().sorted().forEach(thread -> text.add(thread.toString()));
        return text.toString();
    }

    private static RangeEnd endOf(String text) {
        String[] parts = text.split(",", -1);
        if (parts.length < 2 || !(parts[1].equals("except") || parts[1].equals("only"))) {
            throw new IllegalArgumentException("it names no threads");
        }
        return new RangeEnd(
                number(parts[0]),
                Arrays.stream(parts).skip(2).map(Long::valueOf).collect(Collectors.toUnmodifiableSet()),
                parts[1].equals("except"));
    }

    private static long number(String text) {
        return Long.parseLong(text);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, UTF_8);
    }
}
