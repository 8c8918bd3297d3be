package dev.ringmark.relay.protocol;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.util.Native;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.format.FrameTrailer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** Compresses stream files for the consumer, which finds it with a {@code ServiceLoader}. */
public final class ZstdCompressor implements Compressor {
    /** The fastest level that still entropy-codes literals. */
    static final int LEVEL = 1;

    /** Each takes about 1 MiB, so all recordings share them. */
    private static final Queue<Context> IDLE =
            new ArrayBlockingQueue<>(Runtime.getRuntime().availableProcessors());

    private static final class Context {
        final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(LEVEL).setChecksum(true);
        final byte[] content = new byte[FrameTrailer.MAX_CONTENT_BYTES];
        final byte[] frame = new byte[(int) Zstd.compressBound(content.length)];
    }

    static IOException cannotLoad(LinkageError cause) {
        return new RefusedException("cannot load zstd (" + cause.getMessage() + "); leave --compress out");
    }

    @Override
    public void load() throws IOException {
        try {
            Native.load();
        } catch (LinkageError e) {
            throw cannotLoad(e);
        }
    }

    @Override
    public List<ByteBuffer> frame(List<ByteBuffer> content, int bytes) {
        Context context = Objects.requireNonNullElseGet(IDLE.poll(), Context::new);
        try {
            int filled = 0;
            for (ByteBuffer part : content) {
                part.get(part.position(), context.content, filled, part.remaining());
                filled += part.remaining();
            }
            int length =
                    context.zstd.compressByteArray(context.frame, 0, context.frame.length, context.content, 0, bytes);
            return List.of(ByteBuffer.wrap(Arrays.copyOf(context.frame, length)));
        } finally {
            if (!IDLE.offer(context)) {
                context.zstd.close();
            }
        }
    }
}
