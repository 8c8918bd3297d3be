package dev.ringmark;

import java.time.Duration;

/** A probe or a state dump's callback, attached until this is closed. Only Ringmark implements this. */
public interface Attachment extends AutoCloseable {
    /** False once closed, and from the start if it was refused, or if Ringmark is absent or disabled. */
    boolean isAttached();

    /** Detaches it, and no other. No call begins afterwards, but one may still be running in another thread. */
    @Override
    void close();

    /**
     * Detaches it and waits until its last call has ended. A call that the current thread is in does not count.
     *
     * @return false if a call was still running when the time was up
     */
    boolean closeAndWait(Duration timeout) throws InterruptedException;
}
