package dev.ringmark.bench;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.helpers.NOPAppender;
import dev.ringmark.logback.RingmarkAppender;
import dev.ringmark.recording.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** The call of {@link Log4jSubject}, through Ringmark's appenders. */
final class AppenderSubjects {
    private interface Call {
        void with(long id, int qty);
    }

    private AppenderSubjects() {}

    /** @param type {@code Ringmark}, or {@code Null} to see what Log4j takes by itself */
    static Subject log4j(Path output, String type) throws IOException {
        Path configuration =
                Files.writeString(output.resolve("log4j2.properties"), """
                appender.only.type = ${sys:bench.appender}
                appender.only.name = only
                rootLogger.level = info
                rootLogger.appenderRef.only.ref = only
                """.replace("${sys:bench.appender}", type));
        System.setProperty("log4j2.configurationFile", configuration.toString());
        Logger logger = LogManager.getLogger("order");
        return recorded(output, !type.equals("Null"), (id, qty) -> logger.info("id {} qty {}", id, qty));
    }

    static Subject logback(Path output, boolean writes) throws IOException {
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        Appender<ILoggingEvent> appender = writes ? new RingmarkAppender() : new NOPAppender<>();
        appender.setContext(context);
        appender.start();
        ch.qos.logback.classic.Logger logger = context.getLogger("order");
        logger.addAppender(appender);
        return recorded(output, writes, (id, qty) -> logger.info("id {} qty {}", id, qty));
    }

    private static Subject recorded(Path output, boolean writes, Call call) throws IOException {
        Recording recording = Recording.builder(output.resolve("traces")).start();
        return new Subject() {
            @Override
            public long call(long id, int qty) {
                call.with(id, qty);
                return 0;
            }

            @Override
            public long finish(long calls) {
                long events = recording.stop().events();
                return writes ? events : calls - events;
            }
        };
    }
}
