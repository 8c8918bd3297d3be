package dev.ringmark.analysis.print;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.LogEntry;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the name and the values of a cursor's events for people. */
public final class EventText {
    private final EventCursor cursor;
    private final LineBuffer line;
    private final TextValues values;
    private final JsonValues failures;
    private final ByIndex<EventDefinition, MarkerTemplate> templates = new ByIndex<>(MarkerTemplate::ofFields);
    private final ByIndex<EventDefinition, Boolean> logs = new ByIndex<>(LogEntry::isDefinedBy);
    private final JvmEvent.Reader jvm = new JvmEvent.Reader();

    /** For callers that use only the methods that return a string. */
    public EventText(EventCursor cursor) {
        this(cursor, new LineBuffer(OutputStream.nullOutputStream()));
    }

    EventText(EventCursor cursor, LineBuffer line) {
        this.cursor = cursor;
        this.line = line;
        values = new TextValues(line);
        failures = new JsonValues(line);
    }

    /** Escaped for a terminal and on one line, like {@link #failure}. */
    public String values(int maxChars) {
        var unused = appendValues();
        return take(maxChars).stripLeading();
    }

    /** In quotes, or null if the span did not fail. */
    public @Nullable String failure(int maxChars) {
        if (!cursor.spanFailed()) {
            return null;
        }
        appendFailure();
        return take(maxChars);
    }

    /** With its level, unless that is info or the name says it. */
    void appendName() {
        EventDefinition definition = cursor.definition();
        if (logs.get(definition.index(), definition)) {
            line.text(Escapes.forTerminal(definition.name()));
        } else {
            line.literal(templates.get(definition.index(), definition).name);
        }
    }

    /** Returns the lines that belong below the event, not yet escaped: an exception, or the stack of a wait. */
    List<String> appendValues() {
        EventDefinition definition = cursor.definition();
        if (logs.get(definition.index(), definition)) {
            LogEntry entry = LogEntry.read(cursor);
            line.text(Escapes.forTerminal((entry.logger().isEmpty() ? "" : " " + entry.logger() + ":") + " "
                    + entry.message() + (entry.mdc() == null ? "" : " {" + entry.mdc() + "}")));
            return entry.thrown() == null
                    ? List.of()
                    : entry.thrown().replace("\t", "    ").lines().toList();
        }
        values.appendFields(templates.get(definition.index(), definition), cursor);
        JvmEvent reported = jvm.read(cursor);
        if (reported == null || reported.frames().isEmpty() || !values.removeLast(JvmEvent.FRAMES)) {
            return List.of();
        }
        return reported.frames().stream().map(frame -> "at " + frame).toList();
    }

    void appendContext(MarkerTemplate template) {
        values.appendContext(template, cursor);
    }

    void appendFailure() {
        failures.reset();
        cursor.visitSpanFailure(failures);
    }

    private String take(int maxChars) {
        String text = new String(line.array(), 0, line.size(), StandardCharsets.UTF_8);
        line.clear();
        if (text.length() <= maxChars) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(maxChars - 1)) ? maxChars - 1 : maxChars) + "…";
    }
}
