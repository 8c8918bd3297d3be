package dev.ringmark.logback;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.ringmark.spi.LogEvents;
import dev.ringmark.spi.LogEvents.Severity;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;

/**
 * Records each message as an event named {@code log:LEVEL}, with its template and arguments, while a recording selects
 * that. The event has the time and the thread of the call, so do not put this behind an {@code AsyncAppender}.
 */
public final class RingmarkAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
    /** They came with Logback 1.3. */
    private static final boolean HAS_KEY_VALUE_PAIRS = hasKeyValuePairs();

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
        Throwable thrown = event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null;
        Map<String, String> mdc = event.getMDCPropertyMap();
        List<KeyValuePair> added =
                HAS_KEY_VALUE_PAIRS ? Objects.requireNonNullElse(event.getKeyValuePairs(), List.of()) : List.of();
        boolean hasContext = (mdc != null && !mdc.isEmpty()) || !added.isEmpty();
        if (!LogEvents.ANCHORED.isEnabled(severity, arguments, hasContext, thrown != null)) {
            return;
        }
        boolean fits = arguments == null || arguments.length <= LogEvents.MAX_ARGUMENTS;
        LogEvents.ANCHORED.write(
                severity,
                event.getLoggerName(),
                fits ? event.getMessage() : LogEvents.formatted(event::getFormattedMessage),
                fits ? arguments : null,
                hasContext ? contextOf(mdc, added) : null,
                thrown);
    }

    private static @Nullable String contextOf(@Nullable Map<String, String> mdc, List<KeyValuePair> added) {
        String context = LogEvents.pairs(mdc);
        for (KeyValuePair pair : added) {
            context = LogEvents.pair(context, pair.key, pair.value);
        }
        return context;
    }

    private static boolean hasKeyValuePairs() {
        return Arrays.stream(ILoggingEvent.class.getMethods())
                .anyMatch(method -> method.getName().equals("getKeyValuePairs"));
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
