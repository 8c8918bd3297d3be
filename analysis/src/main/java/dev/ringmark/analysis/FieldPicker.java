package dev.ringmark.analysis;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.ValueVisitor;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes one value out of events. Arrays and whole records are none. */
final class FieldPicker implements ValueVisitor {
    /** Under the names that they have in filters. */
    static final List<String> CONTEXT = List.of("$thread", "$tid", "$trace_id");

    /** Values are kept by the thousand. Those that differ only after this count as one. */
    static final int MAX_TEXT_CHARS = 200;

    private final String[] path;
    private final ByIndex<EventDefinition, Boolean> mayHaveIt;
    private int records;
    private int arrays;

    /** How many names of the path lead to where the visit is. */
    private int matched;

    private boolean found;
    private @Nullable Object value;

    FieldPicker(String field) {
        path = field.split("\\.", -1);
        String first = path[0];
        mayHaveIt = new ByIndex<>(definition ->
                definition.fields().stream().anyMatch(each -> each.name().equals(first)));
    }

    /** Says whether the event that the cursor is at has the value. */
    boolean pick(EventCursor event) {
        found = true;
        switch (path[0]) {
            case "$thread" -> value = Labels.thread(event.threadId(), event.threadName());
            case "$tid" -> value = event.threadId();
            case "$trace_id" -> value = Labels.traceId(event.traceIdHigh(), event.traceIdLow());
            default -> {
                found = false;
                matched = 0;
                if (mayHaveIt.get(event.definition().index(), event.definition())) {
                    event.visitFields(this);
                }
            }
        }
        return found;
    }

    /** A {@link Number}, {@link Boolean}, {@link Duration}, {@link String} or null. */
    @Nullable
    Object value() {
        return value;
    }

    @Override
    public void name(String name) {
        if (arrays == 0 && matched >= records) {
            matched = records < path.length && name.equals(path[records]) ? records + 1 : records;
        }
    }

    @Override
    public void integer(long number, boolean signed) {
        if (isWanted()) {
            take(number < 0 && !signed ? new BigInteger(Long.toUnsignedString(number)) : Long.valueOf(number));
        }
    }

    @Override
    public void binary32(float number) {
        if (isWanted()) {
            take(number);
        }
    }

    @Override
    public void binary64(double number) {
        if (isWanted()) {
            take(number);
        }
    }

    @Override
    public void bool(boolean flag) {
        if (isWanted()) {
            take(flag);
        }
    }

    @Override
    public void label(String label) {
        if (isWanted()) {
            take(shortened(label));
        }
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (isWanted()) {
            take(shortened(new String(bytes, offset, length, StandardCharsets.UTF_8)));
        }
    }

    /** Also where a record on the way is null. */
    @Override
    public void nullValue() {
        if (arrays == 0 && matched == records + 1) {
            take(null);
        }
    }

    @Override
    public void uuid(long high, long low) {
        if (isWanted()) {
            take(new UUID(high, low).toString());
        }
    }

    @Override
    public void instant(long epochSeconds, int nanos) {
        if (isWanted()) {
            take(Instant.ofEpochSecond(epochSeconds, nanos).toString());
        }
    }

    @Override
    public void duration(long seconds, int nanos) {
        if (isWanted()) {
            take(Duration.ofSeconds(seconds, nanos));
        }
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {
        if (isWanted()) {
            take(shortened(HexFormat.of().formatHex(bytes, offset, offset + length)));
        }
    }

    @Override
    public void beginStruct() {
        records++;
    }

    @Override
    public void endStruct() {
        records--;
    }

    @Override
    public void beginArray() {
        arrays++;
    }

    @Override
    public void endArray(long cut) {
        arrays--;
    }

    private boolean isWanted() {
        return arrays == 0 && matched == path.length && matched == records + 1;
    }

    private void take(@Nullable Object picked) {
        found = true;
        value = picked;
    }

    private static String shortened(String text) {
        if (text.length() <= MAX_TEXT_CHARS) {
            return text;
        }
        return text.substring(0, MAX_TEXT_CHARS - (Character.isLowSurrogate(text.charAt(MAX_TEXT_CHARS)) ? 1 : 0))
                + "…";
    }
}
