package dev.ringmark.jul;

import dev.ringmark.spi.LogEvents;
import dev.ringmark.spi.LogEvents.Severity;
import java.text.NumberFormat;
import java.util.Date;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.logging.ErrorManager;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Records each message as an event named {@code log:LEVEL}, with its template and arguments, while a recording selects
 * that. It reads {@code dev.ringmark.jul.RingmarkHandler.level} from the logging configuration.
 */
public final class RingmarkHandler extends Handler {
    /** Only for {@link Formatter#formatMessage}. */
    private final Formatter eager = new SimpleFormatter();

    /** The tools format numbers in the root locale. */
    private final boolean hasRootNumbers = NumberFormat.getInstance()
            .format(-1234567.5)
            .equals(NumberFormat.getInstance(Locale.ROOT).format(-1234567.5));

    /** An argument's {@code toString} may log. */
    private final ThreadLocal<boolean[]> publishing = ThreadLocal.withInitial(() -> new boolean[1]);

    public RingmarkHandler() {
        String level = LogManager.getLogManager().getProperty(RingmarkHandler.class.getName() + ".level");
        try {
            setLevel(level == null ? Level.ALL : Level.parse(level.strip().toUpperCase(Locale.ROOT)));
        } catch (IllegalArgumentException e) {
            reportError(
                    "ringmark: \"" + level + "\" is no level, so all are recorded", null, ErrorManager.OPEN_FAILURE);
        }
        LogEvents.NUMBERED.declare();
    }

    @Override
    public void publish(@Nullable LogRecord record) {
        if (record == null || !isLoggable(record)) {
            return;
        }
        Severity severity = severityOf(record.getLevel());
        boolean isDeferred = canBeFormattedLater(record.getParameters());
        Object[] arguments = isDeferred ? record.getParameters() : null;
        boolean[] isPublishing = publishing.get();
        if (isPublishing[0] || !LogEvents.NUMBERED.isEnabled(severity, arguments, false, record.getThrown() != null)) {
            return;
        }
        isPublishing[0] = true;
        try {
            String template = isDeferred ? localized(record) : LogEvents.formatted(() -> eager.formatMessage(record));
            LogEvents.NUMBERED.write(severity, record.getLoggerName(), template, arguments, null, record.getThrown());
        } catch (RuntimeException e) {
            reportError("ringmark: cannot record a message", e, ErrorManager.WRITE_FAILURE);
        } finally {
            isPublishing[0] = false;
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    /** {@code MessageFormat} needs dates and numbers as such, and a trace keeps only the usual numbers. It also shows no array's items. */
    private boolean canBeFormattedLater(Object @Nullable [] arguments) {
        if (arguments == null) {
            return true;
        }
        for (Object argument : arguments) {
            boolean isKept = hasRootNumbers
                    && (argument instanceof Long || argument instanceof Integer || argument instanceof Double);
            if ((argument instanceof Number && !isKept)
                    || argument instanceof Date
                    || (argument != null && argument.getClass().isArray())) {
                return false;
            }
        }
        return arguments.length <= LogEvents.MAX_ARGUMENTS;
    }

    private static @Nullable String localized(LogRecord record) {
        ResourceBundle bundle = record.getResourceBundle();
        String message = record.getMessage();
        return bundle != null
                        && message != null
                        && bundle.containsKey(message)
                        && bundle.getObject(message) instanceof String text
                ? text
                : message;
    }

    private static Severity severityOf(Level level) {
        int value = level.intValue();
        if (value >= Level.WARNING.intValue()) {
            return value >= Level.SEVERE.intValue() ? Severity.ERROR : Severity.WARN;
        } else if (value >= Level.CONFIG.intValue()) {
            return Severity.INFO;
        }
        return value >= Level.FINE.intValue() ? Severity.DEBUG : Severity.TRACE;
    }
}
