package dev.ringmark.log4j;

import dev.ringmark.spi.LogEvents;
import dev.ringmark.spi.LogEvents.Severity;
import java.util.Arrays;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Core;
import org.apache.logging.log4j.core.Filter;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.config.plugins.Plugin;
import org.apache.logging.log4j.core.config.plugins.PluginAttribute;
import org.apache.logging.log4j.core.config.plugins.PluginElement;
import org.apache.logging.log4j.core.config.plugins.PluginFactory;
import org.apache.logging.log4j.core.impl.MutableLogEvent;
import org.apache.logging.log4j.message.Message;
import org.apache.logging.log4j.message.ParameterizedMessage;
import org.apache.logging.log4j.message.ReusableParameterizedMessage;
import org.jspecify.annotations.Nullable;

/**
 * {@code <Ringmark name="..."/>}: records each message as an event named {@code log:LEVEL}, with its template and
 * arguments, while a recording selects that. The event has the time and the thread of the call, so give this to loggers
 * that are not asynchronous.
 */
@Plugin(name = "Ringmark", category = Core.CATEGORY_NAME, elementType = Appender.ELEMENT_TYPE)
public final class RingmarkAppender extends AbstractAppender {
    private RingmarkAppender(String name, @Nullable Filter filter) {
        super(name, filter, null, true, Property.EMPTY_ARRAY);
        LogEvents.ANCHORED.declare();
    }

    @PluginFactory
    public static RingmarkAppender create(
            @PluginAttribute(value = "name", defaultString = "Ringmark") String name,
            @PluginElement("Filter") @Nullable Filter filter) {
        return new RingmarkAppender(name, filter);
    }

    @Override
    public void append(LogEvent event) {
        Severity severity = severityOf(event.getLevel());
        Message message = event.getMessage();
        Object[] arguments = anchoredArguments(message, event.getThrown());
        boolean hasContext = !event.getContextData().isEmpty();
        if (LogEvents.ANCHORED.isEnabled(severity, arguments, hasContext, event.getThrown() != null)) {
            LogEvents.ANCHORED.write(
                    severity,
                    event.getLoggerName(),
                    arguments == null ? LogEvents.formatted(message::getFormattedMessage) : templateOf(message),
                    arguments == null ? null : asLog4jShows(arguments),
                    hasContext ? LogEvents.pairs(event.getContextData().toMap()) : null,
                    event.getThrown());
        }
    }

    /**
     * Formats arguments as Log4j does, since a {@code StringBuilderFormattable} may mask its value, even in a
     * collection.
     */
    private static @Nullable Object[] asLog4jShows(@Nullable Object[] arguments) {
        @Nullable Object[] shown = Arrays.copyOf(arguments, arguments.length, Object[].class);
        for (int i = 0; i < shown.length; i++) {
            Object argument = shown[i];
            boolean isPlain = argument == null
                    || argument instanceof String
                    || argument instanceof Long
                    || argument instanceof Integer
                    || argument instanceof Short
                    || argument instanceof Byte
                    || argument instanceof Double;
            if (!isPlain) {
                shown[i] = LogEvents.formatted(() -> ParameterizedMessage.deepToString(argument));
            }
        }
        return shown;
    }

    /** Null for a message that only Log4j can format: a map, one in the style of printf, or one with a backslash. */
    @SuppressWarnings("ReferenceEquality") // The very exception that Log4j took from the arguments.
    private static Object @Nullable [] anchoredArguments(Message message, @Nullable Throwable thrown) {
        boolean isAnchored = message instanceof ParameterizedMessage
                || message instanceof ReusableParameterizedMessage
                || (message instanceof MutableLogEvent
                        && templateOf(message) != null
                        && templateOf(message).contains("{}"));
        Object[] arguments =
                isAnchored && !String.valueOf(templateOf(message)).contains("\\") ? message.getParameters() : null;
        if (arguments == null || arguments.length == 0 || arguments.length > LogEvents.MAX_ARGUMENTS) {
            return null;
        }
        if (arguments.length == 1 && arguments[0] == templateOf(message)) {
            return null; // A string that was logged as an object is its own argument.
        }
        boolean endsInThrown = thrown != null && arguments[arguments.length - 1] == thrown;
        return endsInThrown ? Arrays.copyOf(arguments, arguments.length - 1) : arguments;
    }

    @SuppressWarnings("deprecation") // A reused log event offers no other way to get its template.
    private static String templateOf(Message message) {
        return message.getFormat();
    }

    private static Severity severityOf(Level level) {
        return switch (level.getStandardLevel()) {
            case OFF, FATAL -> Severity.FATAL;
            case ERROR -> Severity.ERROR;
            case WARN -> Severity.WARN;
            case INFO -> Severity.INFO;
            case DEBUG -> Severity.DEBUG;
            case TRACE, ALL -> Severity.TRACE;
        };
    }
}
