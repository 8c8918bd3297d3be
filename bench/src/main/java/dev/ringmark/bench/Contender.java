package dev.ringmark.bench;

import dev.ringmark.bench.Subjects.Shape;
import java.io.IOException;
import java.nio.file.Path;

/** Everything that is compared. Each runs in a process of its own. */
enum Contender {
    NANO_TIME("System.nanoTime() alone", 250_000),
    COUNTER("Ringmark, counter clock", 250_000),
    DEFAULT("Ringmark, defaults", 250_000),
    SYSTEM("Ringmark, system clock and CPU numbers", 250_000),
    JAVA("Ringmark, pure Java", 250_000),
    PER_THREAD("Ringmark, counter, per-thread rings", 250_000),
    TRACEPOINT("Ringmark tracepoint, counter", 250_000),
    SPAN("Ringmark span (two events), counter", 100_000),
    JFR("JFR", 100_000),
    LTTNG("LTTng-UST tracepoint in C", 100_000),
    LOG4J("Log4j 2, asynchronous", 50_000),
    OPENTELEMETRY("OpenTelemetry span, not exported", 50_000),
    TEXT_COUNTER("Ringmark with text, counter", 100_000),
    TEXT_JAVA("Ringmark with text, pure Java", 100_000),
    TEXT_JFR("JFR with text", 50_000),
    OVERWRITING("Ringmark, counter clock", 2_000_000),
    OVERWRITING_JAVA("Ringmark, pure Java", 2_000_000),
    ARITHMETIC("Arithmetic in registers", 2_000_000),
    BY_HAND("A hand-written span", 100_000),
    PROBED("A probe", 100_000),
    BY_HAND_VALUES("A hand-written span with two values", 100_000),
    PROBED_VALUES("A probe with two arguments", 100_000),
    PROBED_RESULT("A probe with two arguments and the result", 100_000),
    BY_HAND_COUNTER("A hand-written span, counter", 100_000),
    PROBED_COUNTER("A probe, counter", 100_000),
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
            case ARITHMETIC -> Subjects.arithmetic();
            case COUNTER -> onCounter(output, Shape.MARKER, "buffers", "per-core");
            case DEFAULT -> ClockFigures.afterCheck(output);
            case SYSTEM -> Subjects.ringmark(output, Shape.MARKER, "native", "system", "clock", "system");
            case JAVA -> Subjects.ringmark(output, Shape.MARKER, "java", "system");
            case PER_THREAD -> onCounter(output, Shape.MARKER, "buffers", "per-thread");
            case TRACEPOINT -> onCounter(output, Shape.TRACEPOINT, "buffers", "per-core");
            case SPAN -> onCounter(output, Shape.SPAN, "buffers", "per-core");
            case BY_HAND -> MethodSubjects.byHand(output, false, "system");
            case PROBED -> MethodSubjects.probed(output, "", "system");
            case BY_HAND_VALUES -> MethodSubjects.byHand(output, true, "system");
            case PROBED_VALUES -> MethodSubjects.probed(output, "{args}", "system");
            case PROBED_RESULT -> MethodSubjects.probed(output, "{args,return}", "system");
            case BY_HAND_COUNTER -> MethodSubjects.byHand(output, false, "counter");
            case PROBED_COUNTER -> MethodSubjects.probed(output, "", "counter");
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
            case JFR -> Subjects.jfr(output, false);
            case LTTNG -> throw new IllegalStateException("its worker is written in C");
            case LOG4J -> new Log4jSubject(output);
            case OPENTELEMETRY -> new OpenTelemetrySubject();
            case TEXT_COUNTER -> onCounter(output, Shape.TEXT, "buffers", "per-core");
            case TEXT_JAVA -> Subjects.ringmark(output, Shape.TEXT, "java", "system");
            case TEXT_JFR -> Subjects.jfr(output, true);
            case OVERWRITING -> onCounter(output, Shape.MARKER, "when-full", "overwrite");
            case OVERWRITING_JAVA ->
                Subjects.ringmark(output, Shape.MARKER, "java", "system", "when-full", "overwrite");
        };
    }

    private static Subject onCounter(Path output, Shape shape, String option, String value) throws IOException {
        return Subjects.ringmark(output, shape, "native", "counter", "clock", "counter", option, value);
    }
}
