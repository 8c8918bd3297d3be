package dev.ringmark.bench;

import dev.ringmark.bench.Subjects.Shape;
import java.io.IOException;
import java.nio.file.Path;

/** Everything that is compared. Each runs in a process of its own. */
enum Contender {
    NANO_TIME("System.nanoTime() alone", 250_000),
    FLOOR("The default clock and one compare-and-set alone", 250_000),
    COUNTER("Ringmark, counter clock", 250_000),
    DEFAULT("Ringmark, defaults", 250_000),
    SYSTEM("Ringmark, system clock and CPU numbers", 250_000),
    JAVA("Ringmark, pure Java", 250_000),
    PER_THREAD("Ringmark, per-thread rings", 250_000),
    TRACEPOINT("Ringmark tracepoint", 250_000),
    JFR("JFR", 100_000),
    LTTNG("LTTng-UST tracepoint in C", 100_000),
    LOG4J("Log4j 2, asynchronous", 50_000),
    OPENTELEMETRY("OpenTelemetry span, not exported", 50_000),
    TEXT("Ringmark with 32 characters", 100_000),
    TEXT_JAVA("Ringmark with 32 characters, pure Java", 100_000),
    TEXT_JFR("JFR with 32 characters", 50_000),
    WITH_ID("Ringmark with a request id", 100_000),
    SIX("Ringmark", 100_000),
    SIX_WITH_ID("Ringmark with a request id", 100_000),
    SIX_JFR("JFR", 100_000),
    SPAN("Ringmark", 50_000),
    SPAN_WITH_ID("Ringmark with a request id", 50_000),
    SPAN_JFR("JFR", 50_000),
    RECORD("Ringmark", 100_000),
    RECORD_WITH_ID("Ringmark with a request id", 100_000),
    RECORD_JFR("JFR", 100_000),
    OVERWRITING("Ringmark", 2_000_000),
    OVERWRITING_JAVA("Ringmark, pure Java", 2_000_000),
    ARITHMETIC("Arithmetic in registers", 2_000_000),
    BY_HAND("A hand-written span", 100_000),
    PROBED("A probe", 100_000),
    BY_HAND_VALUES("A hand-written span with two values", 100_000),
    PROBED_VALUES("A probe with two arguments", 100_000),
    PROBED_RESULT("A probe with two arguments and the result", 100_000),
    METHOD_TRACE("jdk.MethodTrace without a stack", 100_000),
    METHOD_TRACE_STACK("jdk.MethodTrace", 20_000),
    UNTOUCHED("The method, never probed", 5_000_000),
    DETACHED("The method after a recording", 5_000_000),
    LOG4J_APPENDER("Log4j 2 to Ringmark", 50_000),
    LOG4J_LAZY_APPENDER("Log4j 2 without its thread locals, to Ringmark", 50_000),
    LOG4J_NOWHERE("Log4j 2 to its Null appender", 50_000),
    LOGBACK_NOWHERE("Logback to its NOPAppender", 50_000),
    LOGBACK_APPENDER("Logback to Ringmark", 50_000);

    private final String label;
    private final int burst;

    Contender(String label, int burst) {
        this.label = label;
        this.burst = burst;
    }

    String label() {
        return label;
    }

    /** Calls that take some milliseconds, and fit its buffers. */
    int burst() {
        return burst;
    }

    Subject open(Path output) throws IOException {
        if (this == JAVA || this == TEXT_JAVA || this == OVERWRITING_JAVA) {
            System.setProperty("ringmark.native", "false");
        }
        return switch (this) {
            case NANO_TIME -> Subjects.nanoTime();
            case FLOOR -> Subjects.floor();
            case ARITHMETIC -> Subjects.arithmetic();
            case COUNTER -> Subjects.ringmark(output, Shape.MARKER, "native", "counter", "clock", "counter");
            case DEFAULT -> onDefaultClock(output, Shape.MARKER);
            case SYSTEM -> Subjects.ringmark(output, Shape.MARKER, "native", "system", "clock", "system");
            case JAVA -> Subjects.ringmark(output, Shape.MARKER, "java", "system");
            case PER_THREAD -> onDefaultClock(output, Shape.MARKER, "buffers", "per-thread");
            case TRACEPOINT -> onDefaultClock(output, Shape.TRACEPOINT);
            case WITH_ID -> withRequestId(output, Shape.MARKER);
            case SIX -> onDefaultClock(output, Shape.SIX_LONGS);
            case SIX_WITH_ID -> withRequestId(output, Shape.SIX_LONGS);
            case SIX_JFR -> Subjects.jfr(output, Shape.SIX_LONGS);
            case SPAN -> onDefaultClock(output, Shape.SPAN);
            case SPAN_WITH_ID -> withRequestId(output, Shape.SPAN);
            case SPAN_JFR -> Subjects.jfr(output, Shape.SPAN);
            case RECORD -> onDefaultClock(output, Shape.RECORD);
            case RECORD_WITH_ID -> withRequestId(output, Shape.RECORD);
            case RECORD_JFR -> Subjects.jfr(output, Shape.RECORD);
            case BY_HAND -> MethodSubjects.byHand(output, false);
            case PROBED -> MethodSubjects.probed(output, "");
            case BY_HAND_VALUES -> MethodSubjects.byHand(output, true);
            case PROBED_VALUES -> MethodSubjects.probed(output, "{args}");
            case PROBED_RESULT -> MethodSubjects.probed(output, "{args,return}");
            case METHOD_TRACE -> MethodSubjects.methodTrace(output, false);
            case METHOD_TRACE_STACK -> MethodSubjects.methodTrace(output, true);
            case UNTOUCHED -> MethodSubjects.untouched();
            case DETACHED -> MethodSubjects.detached(output);
            case LOG4J_APPENDER -> AppenderSubjects.log4j(output, "Ringmark");
            case LOG4J_NOWHERE -> AppenderSubjects.log4j(output, "Null");
            case LOG4J_LAZY_APPENDER -> {
                System.setProperty("log4j2.enableThreadlocals", "false");
                yield AppenderSubjects.log4j(output, "Ringmark");
            }
            case LOGBACK_NOWHERE -> AppenderSubjects.logback(output, false);
            case LOGBACK_APPENDER -> AppenderSubjects.logback(output, true);
            case JFR -> Subjects.jfr(output, Shape.MARKER);
            case LTTNG -> throw new IllegalStateException("its worker is written in C");
            case LOG4J -> new Log4jSubject(output);
            case OPENTELEMETRY -> new OpenTelemetrySubject();
            case TEXT -> onDefaultClock(output, Shape.TEXT);
            case TEXT_JAVA -> Subjects.ringmark(output, Shape.TEXT, "java", "system");
            case TEXT_JFR -> Subjects.jfr(output, Shape.TEXT);
            case OVERWRITING -> onDefaultClock(output, Shape.MARKER, "when-full", "overwrite");
            case OVERWRITING_JAVA ->
                Subjects.ringmark(output, Shape.MARKER, "java", "system", "when-full", "overwrite");
        };
    }

    private static Subject withRequestId(Path output, Shape shape) throws IOException {
        return onDefaultClock(output, shape, "context", "trace-id");
    }

    private static Subject onDefaultClock(Path output, Shape shape, String... options) throws IOException {
        return Subjects.ringmark(output, shape, "native", "counter", options);
    }
}
