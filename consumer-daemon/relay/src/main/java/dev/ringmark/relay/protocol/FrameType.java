package dev.ringmark.relay.protocol;

import java.net.ProtocolException;
import java.util.List;

/** The frames of relay-protocol.md. */
public enum FrameType {
    HELLO(1),
    WELCOME(2),
    REFUSED(3),
    SYNC(4),
    ACK(5),
    TRACE(6),
    METADATA(7),
    PART(8),
    PACKETS(9),
    SEAL(10),
    END(11);

    private static final List<FrameType> ALL = List.of(values());

    final int code;

    FrameType(int code) {
        this.code = code;
    }

    static FrameType of(int code) throws ProtocolException {
        for (FrameType type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        throw new ProtocolException(
                "the peer does not speak Ringmark's relay protocol: there is no frame of type " + code);
    }
}
