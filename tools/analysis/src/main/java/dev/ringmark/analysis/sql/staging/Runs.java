package dev.ringmark.analysis.sql.staging;

/** Writes small numbers in the run-length form of Parquet's RLE/bit-packing hybrid encoding. */
final class Runs {
    private final Buffer out = new Buffer();
    private final int valueBytes;
    private int value;
    private int length;

    Runs(int valueBytes) {
        this.valueBytes = valueBytes;
    }

    void add(int next) {
        if (next != value) {
            endRun();
            value = next;
        }
        length++;
    }

    Buffer finish() {
        endRun();
        return out;
    }

    private void endRun() {
        if (length > 0) {
            out.putVarint((long) length << 1);
            for (int i = 0; i < valueBytes; i++) {
                out.putByte(value >>> (i * Byte.SIZE));
            }
            length = 0;
        }
    }
}
