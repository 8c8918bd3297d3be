package dev.ringmark.relay.protocol;

import dev.ringmark.consumer.BackgroundThreads;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has the JIT compiler compile TLS's cipher before there are packets to send. Until it has, AES-GCM runs without the
 * processor's instructions, at a fiftieth of its speed, and a busy recording would overflow its rings.
 */
final class CipherWarmUp {
    private static final String CIPHER = "AES/GCM/NoPadding";
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int RECORD_HEADER_BYTES = 5;

    /** Compilation is triggered by calls, which short records make cheaply. Full ones then take every branch. */
    private static final int SHORT_RECORDS = 3000;

    private static final int SHORT_BYTES = 250;
    private static final int FULL_RECORDS = 1000;
    private static final int FULL_BYTES = 16_000;

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private CipherWarmUp() {}

    /** The first call starts a thread, which runs for about half a second. */
    static void start() {
        if (!STARTED.getAndSet(true)) {
            BackgroundThreads.create("ringmark-cipher", CipherWarmUp::run).start();
        }
    }

    private static void run() {
        try {
            SecretKeySpec key = new SecretKeySpec(new byte[KEY_BYTES], "AES");
            Cipher sealing = Cipher.getInstance(CIPHER);
            Cipher opening = Cipher.getInstance(CIPHER);
            byte[] record = new byte[FULL_BYTES + TAG_BYTES];
            for (int i = 0; i < SHORT_RECORDS + FULL_RECORDS; i++) {
                int bytes = i < SHORT_RECORDS ? SHORT_BYTES : FULL_BYTES;
                GCMParameterSpec nonce = new GCMParameterSpec(
                        TAG_BYTES * Byte.SIZE,
                        ByteBuffer.allocate(NONCE_BYTES).putInt(i).array());
                sealing.init(Cipher.ENCRYPT_MODE, key, nonce);
                applyInPlace(sealing, record, bytes);
                opening.init(Cipher.DECRYPT_MODE, key, nonce);
                applyInPlace(opening, record, bytes + TAG_BYTES);
            }
        } catch (GeneralSecurityException restricted) {
            // Then TLS chooses another cipher, or reports that it has none.
        }
    }

    private static void applyInPlace(Cipher cipher, byte[] record, int bytes) throws GeneralSecurityException {
        cipher.updateAAD(new byte[RECORD_HEADER_BYTES]);
        cipher.doFinal(ByteBuffer.wrap(record, 0, bytes), ByteBuffer.wrap(record));
    }
}
