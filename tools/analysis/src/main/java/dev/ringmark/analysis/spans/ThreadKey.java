package dev.ringmark.analysis.spans;

import dev.ringmark.decoder.EventCursor;

/** One thread of one process of a cursor. */
public record ThreadKey(int process, long id) {
    public static ThreadKey of(EventCursor event) {
        return new ThreadKey(event.process().index(), event.threadId());
    }
}
