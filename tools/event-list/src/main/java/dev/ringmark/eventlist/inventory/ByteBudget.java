package dev.ringmark.eventlist.inventory;

import java.io.IOException;
import java.io.InputStream;

/** Limits the bytes read from several streams in total, since a small archive can unpack to any size. */
final class ByteBudget {
    /** Ends the whole search, unlike damage to one entry. */
    static final class ExhaustedException extends IOException {
        private static final long serialVersionUID = 1;

        ExhaustedException(String message) {
            super(message);
        }
    }

    private final long limitBytes;
    private final String what;
    private long usedBytes;

    ByteBudget(long limitBytes, String what) {
        this.limitBytes = limitBytes;
        this.what = what;
    }

    /** Closing the result leaves {@code in} open. */
    InputStream meter(InputStream in) {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                int next = in.read();
                use(next < 0 ? 0 : 1);
                return next;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = in.read(buffer, offset, length);
                use(Math.max(count, 0));
                return count;
            }
        };
    }

    private void use(int bytes) throws ExhaustedException {
        usedBytes += bytes;
        if (usedBytes > limitBytes) {
            throw new ExhaustedException("it holds more than " + (limitBytes >> 20) + " MiB of " + what);
        }
    }
}
