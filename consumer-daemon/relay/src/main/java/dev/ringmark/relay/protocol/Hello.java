package dev.ringmark.relay.protocol;

import dev.ringmark.os.Platform;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * A sender's identity. The token is kept apart from it, so that it cannot end up in a message.
 *
 * @param spoolId distinguishes a sender that reconnects from another with the same names
 * @param family the traces that share the two limits
 */
public record Hello(String spoolId, String host, String recording, String family, long maxBytes, long maxAgeNs) {
    private static final String PROTOCOL = "ringmark";

    public void writeTo(FramePayload payload, String token) {
        payload.putText(PROTOCOL)
                .putInt(FrameChannel.VERSION)
                .putText(token)
                .putText(spoolId)
                .putText(host)
                .putText(recording)
                .putText(family)
                .putLong(maxBytes)
                .putLong(maxAgeNs);
    }

    /** Checks the protocol and its version, and returns the token. {@link #read} takes the rest. */
    public static String readToken(FramePayload payload) throws IOException {
        if (!payload.takeText().equals(PROTOCOL)) {
            throw new ProtocolException("the peer does not speak Ringmark's relay protocol");
        }
        int version = payload.takeInt();
        if (version != FrameChannel.VERSION) {
            throw new RefusedException(
                    "the sender speaks version " + version + " of the protocol, and the relay (Ringmark "
                            + Platform.release() + ") version " + FrameChannel.VERSION);
        }
        return payload.takeText();
    }

    public static Hello read(FramePayload payload) throws ProtocolException {
        return new Hello(
                payload.takeText(),
                payload.takeText(),
                payload.takeText(),
                payload.takeText(),
                payload.takeLong(),
                payload.takeLong());
    }
}
