package dev.ringmark.analysis.sql.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One column of one row group, as a single page. Field numbers are those of Parquet's {@code parquet.thrift}. */
final class ColumnChunk {
    /** So that a label's number fits two bytes. */
    static final int MAX_ROWS = 61_440;

    private static final int LABEL_BYTES = 2;
    private static final int HEAP_BYTES_PER_LABEL = 96;

    private static final int DATA_PAGE = 0;
    private static final int DICTIONARY_PAGE = 2;
    private static final int PLAIN = 0;
    private static final int RLE = 3;
    private static final int RLE_DICTIONARY = 8;
    private static final int UNCOMPRESSED = 0;

    private final StagedType type;
    private final Runs present = new Runs(1);

    /** Each value, or each distinct label. */
    private final Buffer values = new Buffer();

    private final Runs labelNumbers = new Runs(LABEL_BYTES);
    private final Map<String, Integer> labels = new HashMap<>();
    private @Nullable String lastLabel;
    private int lastNumber;

    ColumnChunk(StagedType type) {
        this.type = type;
    }

    void addNull() {
        present.add(0);
    }

    void add(long value) {
        present.add(1);
        values.putLong(value);
    }

    void add(byte[] value) {
        present.add(1);
        values.putInt(value.length);
        values.put(value);
    }

    /** Returns an estimate of the memory that this added. */
    int add(String text) {
        if (type != StagedType.LABEL) {
            byte[] utf8 = text.getBytes(UTF_8);
            add(utf8);
            return utf8.length;
        }
        int number = text.equals(lastLabel) ? lastNumber : labels.getOrDefault(text, labels.size());
        lastLabel = text;
        lastNumber = number;
        labelNumbers.add(number);
        if (number < labels.size()) {
            present.add(1);
            return 0;
        }
        labels.put(text, number);
        add(text.getBytes(UTF_8));
        return HEAP_BYTES_PER_LABEL + 2 * text.length();
    }

    /** Writes its pages at {@code offset} of the file and describes them to the row group. Returns their size. */
    long writeTo(OutputStream out, long offset, String name, int rows, Thrift rowGroup) throws IOException {
        boolean dictionary = !labels.isEmpty();
        long dictionaryBytes = dictionary ? writeDictionary(out) : 0;
        long bytes = dictionaryBytes + writeData(out, rows, dictionary);
        rowGroup.beginItem().i64(2, offset).beginStruct(3).i32(1, type.physical);
        rowGroup.list(2, Thrift.I32, 2).item(RLE).item(dictionary ? RLE_DICTIONARY : PLAIN);
        rowGroup.list(3, Thrift.BINARY, 1).item(name);
        rowGroup.i32(4, UNCOMPRESSED).i64(5, rows).i64(6, bytes).i64(7, bytes).i64(9, offset + dictionaryBytes);
        if (dictionary) {
            rowGroup.i64(11, offset);
        }
        rowGroup.end().end();
        return bytes;
    }

    private long writeDictionary(OutputStream out) throws IOException {
        Thrift header = pageHeader(DICTIONARY_PAGE, values.size());
        header.beginStruct(7).i32(1, labels.size()).i32(2, PLAIN).end().end();
        return (long) header.writeTo(out) + values.writeTo(out);
    }

    /** The page has the length of the definition levels, those levels, a dictionary's bit width, and the values. */
    private long writeData(OutputStream out, int rows, boolean dictionary) throws IOException {
        Buffer levels = present.finish();
        Buffer levelsLength = new Buffer();
        levelsLength.putInt(levels.size());
        Buffer width = new Buffer();
        if (dictionary) {
            width.putByte(LABEL_BYTES * Byte.SIZE);
        }
        Buffer body = dictionary ? labelNumbers.finish() : values;
        Thrift header = pageHeader(DATA_PAGE, levelsLength.size() + levels.size() + width.size() + body.size());
        header.beginStruct(5).i32(1, rows).i32(2, dictionary ? RLE_DICTIONARY : PLAIN);
        long bytes = header.i32(3, RLE).i32(4, RLE).end().end().writeTo(out);
        for (Buffer part : new Buffer[] {levelsLength, levels, width, body}) {
            bytes += part.writeTo(out);
        }
        return bytes;
    }

    private static Thrift pageHeader(int pageType, int bytes) {
        return new Thrift().i32(1, pageType).i32(2, bytes).i32(3, bytes);
    }
}
