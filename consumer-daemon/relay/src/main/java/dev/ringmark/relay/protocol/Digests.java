package dev.ringmark.relay.protocol;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes text that is too long to keep, or too secret to compare directly. */
public final class Digests {
    private Digests() {}

    public static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
