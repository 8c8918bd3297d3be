package dev.ringmark.filter;

import java.math.BigDecimal;

/** A constant in a filter. */
public sealed interface Literal {
    /** What it is, for a message. */
    String kind();

    /** An integer or a fraction, exactly as it was written. */
    record Numeric(BigDecimal value) implements Literal {
        @Override
        public String kind() {
            return "a number";
        }
    }

    /** A number with a unit of time. */
    record Elapsed(long nanos) implements Literal {
        @Override
        public String kind() {
            return "a duration";
        }
    }

    /** Quoted text. */
    record Text(Glob glob) implements Literal {
        @Override
        public String kind() {
            return "text";
        }
    }

    /** The words {@code true}, {@code false} and {@code null}. */
    enum Word implements Literal {
        TRUE,
        FALSE,
        NULL;

        @Override
        public String kind() {
            return this == NULL ? "null" : "a boolean";
        }
    }
}
