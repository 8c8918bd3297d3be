package dev.ringmark.analysis.print;

import dev.ringmark.analysis.text.Csv;
import dev.ringmark.analysis.text.JsonValues;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.analysis.text.Reals;
import dev.ringmark.analysis.text.SpellingVisitor;
import java.io.OutputStream;
import java.util.HexFormat;

/** Collects the values of one row, which come in another order than their columns. A nested value is JSON text. */
final class CsvCells implements SpellingVisitor {
    private final LineBuffer cells = new LineBuffer(OutputStream.nullOutputStream());
    private final LineBuffer nested = new LineBuffer(OutputStream.nullOutputStream());
    private final JsonValues json = new JsonValues(nested);
    private final int[] starts;
    private final int[] ends;
    private int[] columns = {};
    private int seen;
    private int depth;

    CsvCells(int columnCount) {
        starts = new int[columnCount];
        ends = new int[columnCount];
    }

    /** Says which column each of the next values belongs in. */
    CsvCells into(int[] nextColumns) {
        columns = nextColumns;
        seen = 0;
        return this;
    }

    /** Appends every cell after a comma, and forgets them. */
    void drainTo(LineBuffer line) {
        for (int i = 0; i < starts.length; i++) {
            line.ascii(',').bytes(cells.array(), starts[i], ends[i] - starts[i]);
            ends[i] = starts[i];
        }
        cells.clear();
    }

    @Override
    public void name(String name) {
        if (depth > 0) {
            json.name(name);
        }
    }

    @Override
    public void integer(long value, boolean signed) {
        if (depth > 0) {
            json.integer(value, signed);
        } else {
            close(open().decimal(value, signed));
        }
    }

    @Override
    public void binary32(float value) {
        if (depth > 0) {
            json.binary32(value);
        } else {
            real(value, true);
        }
    }

    @Override
    public void binary64(double value) {
        if (depth > 0) {
            json.binary64(value);
        } else {
            real(value, false);
        }
    }

    @Override
    public void bool(boolean value) {
        if (depth > 0) {
            json.bool(value);
        } else {
            close(open().ascii(Boolean.toString(value)));
        }
    }

    @Override
    public void label(String label) {
        if (depth > 0) {
            json.label(label);
        } else {
            close(open().text(Csv.field(label)));
        }
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (depth > 0) {
            json.text(bytes, offset, length);
        } else {
            Csv.appendText(open(), bytes, offset, length);
            close(cells);
        }
    }

    @Override
    public void nullValue() {
        if (depth > 0) {
            json.nullValue();
        } else {
            close(open());
        }
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {
        label(HexFormat.of().formatHex(bytes, offset, offset + length) + Labels.cut(cut));
    }

    @Override
    public void beginStruct() {
        depth++;
        json.beginStruct();
    }

    @Override
    public void endStruct() {
        json.endStruct();
        leaveNested();
    }

    @Override
    public void beginArray() {
        depth++;
        json.beginArray();
    }

    @Override
    public void endArray(long cut) {
        json.endArray(cut);
        leaveNested();
    }

    private void leaveNested() {
        if (--depth == 0) {
            text(nested.array(), 0, nested.size());
            nested.clear();
            json.reset();
        }
    }

    /** Guards against a spreadsheet taking a bare {@code -Infinity} for a formula. */
    private void real(double value, boolean binary32) {
        if (Double.isFinite(value)) {
            Reals.appendShortest(open(), value, binary32);
        } else {
            open().text(Csv.field(Reals.shortest(value, binary32)));
        }
        close(cells);
    }

    private LineBuffer open() {
        starts[columns[seen]] = cells.size();
        return cells;
    }

    private void close(LineBuffer written) {
        ends[columns[seen++]] = written.size();
    }
}
