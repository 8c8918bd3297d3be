package dev.ringmark.bench;

import static org.apache.logging.log4j.util.Unbox.box;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.async.AsyncLoggerContextSelector;
import org.apache.logging.log4j.core.jmx.RingBufferAdmin;

/** Log4j 2 at its quickest: every logger asynchronous, free of garbage, without location, to a buffered file. */
final class Log4jSubject implements Subject {
    private final Path file;
    private final Logger logger;
    private final RingBufferAdmin ring;

    Log4jSubject(Path output) throws IOException {
        file = output.resolve("events.log");
        Path configuration = Files.writeString(output.resolve("log4j2.properties"), """
                appender.file.type = RandomAccessFile
                appender.file.name = file
                appender.file.fileName = ${sys:bench.log}
                appender.file.immediateFlush = false
                appender.file.layout.type = PatternLayout
                appender.file.layout.pattern = %d{UNIX_MILLIS} %tid %m%n
                rootLogger.level = info
                rootLogger.appenderRef.file.ref = file
                """);
        System.setProperty("bench.log", file.toString());
        System.setProperty("log4j2.configurationFile", configuration.toString());
        System.setProperty("log4j2.contextSelector", AsyncLoggerContextSelector.class.getName());
        System.setProperty("log4j2.enableThreadlocals", "true");
        System.setProperty("log4j2.asyncLoggerRingBufferSize", "262144");
        // The consumer polls, so that a writer never has to wake it.
        System.setProperty("log4j2.asyncLoggerWaitStrategy", "Sleep");
        System.setProperty("log4j2.asyncLoggerSleepTimeNs", "1000000");
        logger = LogManager.getLogger("order");
        ring = ((AsyncLoggerContext) LogManager.getContext(false)).createRingBufferAdmin();
    }

    @Override
    public long call(long id, int qty) {
        logger.info("id {} qty {}", box(id), box(qty));
        return 0;
    }

    @Override
    public void settle() throws InterruptedException {
        while (ring.getRemainingCapacity() < ring.getBufferSize()) {
            Thread.sleep(1);
        }
    }

    @Override
    public long finish(long calls) throws IOException {
        LogManager.shutdown();
        try (Stream<String> lines = Files.lines(file)) {
            return lines.count();
        }
    }
}
