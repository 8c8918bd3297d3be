package dev.ringmark.relay.protocol;

import java.net.ProtocolException;

/** What a part is to the trace that it belongs to. */
public enum PartKind {
    NEW_CHUNK(0),
    SAME_CHUNK(1),
    SNAPSHOT(2);

    public final int code;

    PartKind(int code) {
        this.code = code;
    }

    public static PartKind of(int code) throws ProtocolException {
        for (PartKind kind : values()) {
            if (kind.code == code) {
                return kind;
            }
        }
        throw new ProtocolException("there is no part of kind " + code);
    }
}
