package dev.ringmark.analysis;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import org.jspecify.annotations.Nullable;

/** The words for processes, threads and counts that all outputs share. They are not escaped yet. */
final class Labels {
    private Labels() {}

    /** As in {@code shop[4242]}. */
    static String process(TracedProcess process) {
        String service = process.service().isEmpty() ? "-" : process.service();
        return process.pid() == EventCursor.UNKNOWN ? service : service + "[" + process.pid() + "]";
    }

    static String thread(long id, @Nullable String name) {
        if (name != null && !name.isEmpty()) {
            return name;
        }
        return id == EventCursor.UNKNOWN ? "-" : "#" + id;
    }

    /** With commas between thousands, whatever the locale. */
    static String count(long count) {
        StringBuilder text = new StringBuilder(Long.toString(count));
        for (int at = text.length() - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    static String events(long count) {
        return count(count) + (count == 1 ? " event" : " events");
    }
}
