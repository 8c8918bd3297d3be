package dev.ringmark.analysis.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.analysis.text.SpellingVisitor;
import java.util.Arrays;
import java.util.HexFormat;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Encodes values as the {@code debug_annotations} of Perfetto's {@code TrackEvent}. */
final class DebugAnnotations implements SpellingVisitor {
    private static final int EVENT_ANNOTATION = 4;

    // The fields of DebugAnnotation.
    private static final int BOOL_VALUE = 2;
    private static final int UINT_VALUE = 3;
    private static final int INT_VALUE = 4;
    private static final int DOUBLE_VALUE = 5;
    private static final int STRING_VALUE = 6;
    private static final int LEGACY_JSON_VALUE = 9;
    private static final int NAME = 10;
    private static final int DICT_ENTRY = 11;
    private static final int ARRAY_VALUE = 12;

    private final Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap(1024);
    private final Protobuf out = new Protobuf(bytes);
    private int depth;

    /** Null for an array's item. */
    private @Nullable String name;

    byte[] take() {
        byte[] encoded = Arrays.copyOf(bytes.underlyingObject(), (int) bytes.writePosition());
        bytes.clear();
        return encoded;
    }

    @Override
    public void name(String name) {
        this.name = name;
    }

    @Override
    public void integer(long value, boolean signed) {
        begin().integer(signed ? INT_VALUE : UINT_VALUE, value).end();
    }

    /** Converts through its decimal digits, so that 0.1 is not shown as 0.10000000149. */
    @Override
    public void binary32(float value) {
        binary64(Double.parseDouble(Reals.shortest(value, true)));
    }

    @Override
    public void binary64(double value) {
        begin().real(DOUBLE_VALUE, value).end();
    }

    @Override
    public void bool(boolean value) {
        begin().integer(BOOL_VALUE, value ? 1 : 0).end();
    }

    @Override
    public void label(String label) {
        begin().text(STRING_VALUE, label).end();
    }

    @Override
    public void text(byte[] text, int offset, int length) {
        label(new String(text, offset, length, UTF_8));
    }

    @Override
    public void nullValue() {
        begin().text(LEGACY_JSON_VALUE, "null").end();
    }

    @Override
    public void bytes(byte[] value, int offset, int length, long cut) {
        label(HexFormat.of().formatHex(value, offset, offset + length) + Labels.cut(cut));
    }

    @Override
    public void beginStruct() {
        begin();
        depth++;
    }

    @Override
    public void endStruct() {
        depth--;
        out.end();
    }

    @Override
    public void beginArray() {
        beginStruct();
    }

    @Override
    public void endArray(long cut) {
        if (cut > 0) {
            label(Labels.cut(cut));
        }
        endStruct();
    }

    private Protobuf begin() {
        String given = name;
        name = null;
        return given == null
                ? out.begin(ARRAY_VALUE)
                : out.begin(depth == 0 ? EVENT_ANNOTATION : DICT_ENTRY).text(NAME, given);
    }
}
