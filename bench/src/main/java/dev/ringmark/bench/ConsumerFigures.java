package dev.ringmark.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;

/** Whether {@code ringmark record} keeps up with one fast writer, at what price, and what the disk could take. */
final class ConsumerFigures {
    static final int RATE = 20_000_000;
    static final List<String> BUFFER_SIZES = List.of("32m", "256m");

    private static final int RUNS = Integer.getInteger("bench.runs", 3);
    private static final int PLAIN_MIB = 1024;

    private ConsumerFigures() {}

    static Figures measure() throws IOException, InterruptedException {
        Figures figures = new Figures();
        for (int i = 0; i < RUNS; i++) {
            figures.add("disk MB/s", plainWriteRate() / 1e6);
            for (String size : BUFFER_SIZES) {
                SustainedRun run = SustainedRun.measure(
                        SustainedRun.Recorder.RINGMARK_RECORD,
                        1,
                        RATE,
                        PacedWriters.Pacing.SLEEPING,
                        "--clock=counter",
                        "--buffer-size=" + size);
                figures.add("seconds " + size, run.seconds());
                figures.add("lost " + size, (double) (run.emitted() - run.decoded()));
                figures.add("MB/s " + size, (double) run.bytes() / run.seconds() / 1e6);
                figures.add("bytes " + size, (double) run.bytes() / (double) run.decoded());
                figures.add("consumer ns " + size, (double) run.consumerCpuNs() / (double) run.decoded());
            }
        }
        return figures;
    }

    /** Bytes a second through the page cache, until they are on the disk. */
    private static double plainWriteRate() throws IOException {
        byte[] noise = new byte[1 << 20];
        new Random(1).nextBytes(noise);
        ByteBuffer block = ByteBuffer.allocateDirect(noise.length).put(noise);
        try (Scratch scratch = Scratch.create();
                FileChannel file = FileChannel.open(
                        scratch.path().resolve("plain"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long startNs = System.nanoTime();
            for (int i = 0; i < PLAIN_MIB; i++) {
                for (block.clear(); block.hasRemaining(); ) {
                    file.write(block);
                }
            }
            file.force(false);
            return (double) file.size() * 1e9 / (double) (System.nanoTime() - startNs);
        }
    }
}
