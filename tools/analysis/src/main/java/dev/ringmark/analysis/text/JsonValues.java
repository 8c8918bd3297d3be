package dev.ringmark.analysis.text;

/** Writes values as JSON. It appends to the line itself, so that text output can embed them. */
public final class JsonValues implements SpellingVisitor {
    private final LineBuffer line;
    private boolean afterValue;
    private final JsonStringCache quoted = new JsonStringCache();

    public JsonValues(LineBuffer line) {
        this.line = line;
    }

    /** Starts a value that no comma precedes. */
    public void reset() {
        afterValue = false;
    }

    @Override
    public void name(String name) {
        separate().literal(quoted.get(name)).ascii(':');
        afterValue = false;
    }

    @Override
    public void integer(long value, boolean signed) {
        separate().decimal(value, signed);
    }

    @Override
    public void binary32(float value) {
        real(value, true);
    }

    @Override
    public void binary64(double value) {
        real(value, false);
    }

    @Override
    public void bool(boolean value) {
        separate().ascii(Boolean.toString(value));
    }

    @Override
    public void label(String label) {
        separate().literal(quoted.get(label));
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        Escapes.appendJsonString(separate(), bytes, offset, length);
    }

    @Override
    public void nullValue() {
        separate().ascii("null");
    }

    @Override
    public void formatted(String plain) {
        quoted(plain);
    }

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {
        separate().ascii('"').hex(bytes, offset, length).text(Labels.cut(cut)).ascii('"');
    }

    @Override
    public void beginStruct() {
        open('{');
    }

    @Override
    public void endStruct() {
        close('}');
    }

    @Override
    public void beginArray() {
        open('[');
    }

    @Override
    public void endArray(long cut) {
        if (cut > 0) {
            quoted(Labels.cut(cut));
        }
        close(']');
    }

    private void quoted(String plain) {
        separate().ascii('"').text(plain).ascii('"');
    }

    private void real(double value, boolean binary32) {
        if (Double.isFinite(value)) {
            Reals.appendShortest(separate(), value, binary32);
        } else {
            quoted(Reals.shortest(value, binary32));
        }
    }

    private void open(char bracket) {
        separate().ascii(bracket);
        afterValue = false;
    }

    private void close(char bracket) {
        line.ascii(bracket);
        afterValue = true;
    }

    private LineBuffer separate() {
        if (afterValue) {
            line.ascii(',');
        }
        afterValue = true;
        return line;
    }
}
