package dev.ringmark.decoder;

/** Does nothing, so that all that a visit allocates is the decoder's. */
final class IdleVisitor implements ValueVisitor {
    @Override
    public void name(String name) {}

    @Override
    public void integer(long value, boolean signed) {}

    @Override
    public void binary32(float value) {}

    @Override
    public void binary64(double value) {}

    @Override
    public void bool(boolean value) {}

    @Override
    public void label(String label) {}

    @Override
    public void text(byte[] bytes, int offset, int length) {}

    @Override
    public void nullValue() {}

    @Override
    public void uuid(long high, long low) {}

    @Override
    public void instant(long epochSeconds, int nanos) {}

    @Override
    public void duration(long seconds, int nanos) {}

    @Override
    public void bytes(byte[] bytes, int offset, int length, long cut) {}

    @Override
    public void beginStruct() {}

    @Override
    public void endStruct() {}

    @Override
    public void beginArray() {}

    @Override
    public void endArray(long cut) {}
}
