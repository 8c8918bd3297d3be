package dev.ringmark.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * As much of Agrona's {@code AtomicBuffer} as its rings need, on {@link VarHandle}s. Agrona's own implementation would
 * make every service pass {@code --add-opens}.
 */
final class SharedBuffer extends UnsupportedBuffer {
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer bytes;

    SharedBuffer(ByteBuffer file, int offset, int length) {
        bytes = file.slice(offset, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public ByteBuffer byteBuffer() {
        return bytes;
    }

    @Override
    public int capacity() {
        return bytes.capacity();
    }

    @Override
    public void verifyAlignment() {
        if (bytes.alignmentOffset(0, Long.BYTES) != 0) {
            throw new IllegalStateException("a ring must start on a multiple of 8 bytes");
        }
    }

    @Override
    public int getInt(int index) {
        return bytes.getInt(index);
    }

    @Override
    public void putInt(int index, int value) {
        bytes.putInt(index, value);
    }

    @Override
    public long getLong(int index) {
        return bytes.getLong(index);
    }

    @Override
    public void putLong(int index, long value) {
        bytes.putLong(index, value);
    }

    @Override
    public int getIntVolatile(int index) {
        return (int) INTS.getVolatile(bytes, index);
    }

    @Override
    public void putIntRelease(int index, int value) {
        INTS.setRelease(bytes, index, value);
    }

    @Override
    public long getLongVolatile(int index) {
        return (long) LONGS.getVolatile(bytes, index);
    }

    @Override
    public void putLongRelease(int index, long value) {
        LONGS.setRelease(bytes, index, value);
    }

    @Override
    public boolean compareAndSetInt(int index, int expected, int value) {
        return INTS.compareAndSet(bytes, index, expected, value);
    }

    int getAndBitwiseOrInt(int index, int mask) {
        return (int) INTS.getAndBitwiseOr(bytes, index, mask);
    }

    @Override
    public long getAndAddLong(int index, long delta) {
        return (long) LONGS.getAndAdd(bytes, index, delta);
    }
}
