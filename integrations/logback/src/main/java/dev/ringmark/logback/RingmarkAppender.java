package dev.ringmark.logback;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.ringmark.spi.LogEvents;
import dev.ringmark.spi.LogEvents.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;

/**
 * Records each message as an event named {@code log:LEVEL}, with its template and arguments, while a recording selects
 * that. The event has the time and the thread of the call, so do not put this behind an {@code AsyncAppender}.
 */
public final class RingmarkAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
    public RingmarkAppender() {}

    @Override
    public void start() {
        LogEvents.ANCHORED.declare();
        super.start();
    }

    @Override
    protected void append(ILoggingEvent event) {
        Severity severity = severityOf(event.getLevel());
        Object[] arguments = event.getArgumentArray();
        if (!LogEvents.ANCHORED.isEnabled(severity, arguments)) {
            return;
        }
        boolean fits = arguments == null || arguments.length <= LogEvents.MAX_ARGUMENTS;
        LogEvents.ANCHORED.write(
                severity,
                event.getLoggerName(),
                fits ? event.getMessage() : event.getFormattedMessage(),
                fits ? arguments : null,
                contextOf(event),
                event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null);
    }

    private static @Nullable String contextOf(ILoggingEvent event) {
        String context = LogEvents.pairs(event.getMDCPropertyMap());
        List<KeyValuePair> added = event.getKeyValuePairs();
        if (added != null) {
            for (KeyValuePair pair : added) {
                context = LogEvents.pair(context, pair.key, pair.value);
            }
        }
        return context;
    }

    private static Severity severityOf(Level level) {
        return switch (level.toInt()) {
            case Level.ERROR_INT -> Severity.ERROR;
            case Level.WARN_INT -> Severity.WARN;
            case Level.INFO_INT -> Severity.INFO;
            case Level.DEBUG_INT -> Severity.DEBUG;
            default -> Severity.TRACE;
        };
    }
}
