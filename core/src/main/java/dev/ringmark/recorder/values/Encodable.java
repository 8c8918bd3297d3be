package dev.ringmark.recorder.values;

import java.nio.ByteBuffer;

/** All fields of one event, as one object that can store them. It runs none of the service's code. */
public interface Encodable {
    int maxBytes();

    /** Returns the offset of the last field's end, past which it may have written 7 more bytes. */
    int put(ByteBuffer out, int offset, StringBuilder scratch);
}
