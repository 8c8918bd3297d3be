package dev.ringmark.filter;

import dev.ringmark.format.FieldType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A comparison specialized for one type of value. Each is a record, which the JIT compiler constant-folds. */
public sealed interface ValueTest {
    /** Takes a {@code Long}, {@code Float}, {@code Double}, {@code Boolean}, {@code String}, JDK value or null. */
    boolean test(@Nullable Object value);

    /** Returns null if the constant cannot be compared with that type. */
    static @Nullable ValueTest of(Filter.Comparison comparison, FieldType fieldType) {
        Operator operator = comparison.operator();
        Literal literal = comparison.literal();
        boolean negated = operator == Operator.NOT_EQUAL;
        FieldType type = fieldType instanceof FieldType.Boxed boxed ? boxed.value() : fieldType;
        if (literal == Literal.Word.NULL) {
            boolean nullable = fieldType instanceof FieldType.MaybeNull || type instanceof FieldType.Text;
            return nullable ? new Nulls(negated) : null;
        } else if (literal instanceof Literal.Word && type instanceof FieldType.Bool) {
            long wanted = literal == Literal.Word.TRUE ? 1 : 0;
            return new Integers(wanted, wanted, 0, negated);
        } else if (literal instanceof Literal.Numeric number && type instanceof FieldType.Int integer) {
            return Integers.of(operator, number.value(), integer.signed());
        } else if (literal instanceof Literal.Numeric number && type instanceof FieldType.Real) {
            // As the field would store it, so that == 0.1 holds for a float too.
            boolean single = type.fixedBytes() == Float.BYTES;
            return Reals.of(
                    operator,
                    single ? number.value().floatValue() : number.value().doubleValue());
        } else if (literal instanceof Literal.Elapsed elapsed && type == FieldType.Pair.DURATION) {
            return new Lengths(operator, Duration.ofNanos(elapsed.nanos()));
        } else if (literal instanceof Literal.Text text) {
            boolean comparesAsText =
                    type instanceof FieldType.Text || type == FieldType.Pair.UUID || type == FieldType.Pair.INSTANT;
            return comparesAsText ? new Texts(text.glob(), negated) : null;
        }
        return null;
    }

    /** Why {@link #of} returned null. */
    static String mismatch(Filter.Comparison comparison, FieldType fieldType) {
        FieldType type = fieldType instanceof FieldType.Boxed boxed ? boxed.value() : fieldType;
        String kind =
                type instanceof FieldType.Text ? "text" : type instanceof FieldType.Bool ? "a boolean" : "a number";
        if (type instanceof FieldType.MaybeNull other) {
            kind = "of the type " + other.option();
        }
        return comparison.name() + " is " + kind + ", which cannot be compared with "
                + comparison.literal().kind();
    }

    /**
     * Whether an integer lies in a range, or outside it.
     *
     * @param flip turns an unsigned order into a signed one
     */
    record Integers(long least, long most, long flip, boolean negated) implements ValueTest {
        static Integers of(Operator operator, BigDecimal constant, boolean signed) {
            BigInteger offset = signed ? BigInteger.ZERO : BigInteger.valueOf(Long.MIN_VALUE);
            BigInteger floor =
                    constant.setScale(0, RoundingMode.FLOOR).toBigInteger().add(offset);
            BigInteger ceiling =
                    constant.setScale(0, RoundingMode.CEILING).toBigInteger().add(offset);
            BigInteger least = BigInteger.valueOf(Long.MIN_VALUE);
            BigInteger most = BigInteger.valueOf(Long.MAX_VALUE);
            if (operator != Operator.LESS && operator != Operator.AT_MOST) {
                least = least.max(operator == Operator.GREATER ? floor.add(BigInteger.ONE) : ceiling);
            }
            if (operator != Operator.GREATER && operator != Operator.AT_LEAST) {
                most = most.min(operator == Operator.LESS ? ceiling.subtract(BigInteger.ONE) : floor);
            }
            boolean empty = least.compareTo(most) > 0;
            return new Integers(
                    empty ? 1 : least.longValueExact(),
                    empty ? 0 : most.longValueExact(),
                    offset.longValueExact(),
                    operator == Operator.NOT_EQUAL);
        }

        public boolean testLong(long value) {
            long ordered = value ^ flip;
            return (ordered >= least && ordered <= most) != negated;
        }

        @Override
        public boolean test(@Nullable Object value) {
            if (value instanceof Boolean truth) {
                return testLong(truth ? 1 : 0);
            }
            return value instanceof Number number ? testLong(number.longValue()) : negated;
        }
    }

    /** Whether a floating-point number lies in a range, which NaN never does, or outside it. */
    record Reals(double least, double most, boolean negated) implements ValueTest {
        static Reals of(Operator operator, double constant) {
            return switch (operator) {
                case EQUAL, NOT_EQUAL -> new Reals(constant, constant, operator == Operator.NOT_EQUAL);
                case LESS -> new Reals(Double.NEGATIVE_INFINITY, Math.nextDown(constant), false);
                case AT_MOST -> new Reals(Double.NEGATIVE_INFINITY, constant, false);
                case GREATER -> new Reals(Math.nextUp(constant), Double.POSITIVE_INFINITY, false);
                case AT_LEAST -> new Reals(constant, Double.POSITIVE_INFINITY, false);
            };
        }

        public boolean testDouble(double value) {
            return (value >= least && value <= most) != negated;
        }

        @Override
        public boolean test(@Nullable Object value) {
            return value instanceof Number number ? testDouble(number.doubleValue()) : negated;
        }
    }

    /** Whether text, or the {@code toString} of a JDK value, matches. */
    record Texts(Glob glob, boolean negated) implements ValueTest {
        @Override
        public boolean test(@Nullable Object value) {
            return (value != null && glob.matches(value.toString())) != negated;
        }
    }

    /** Compares a duration. */
    record Lengths(Operator operator, Duration constant) implements ValueTest {
        @Override
        public boolean test(@Nullable Object value) {
            return value instanceof Duration duration
                    ? operator.holdsFor(duration.compareTo(constant))
                    : operator == Operator.NOT_EQUAL;
        }
    }

    /** Whether a value is null. */
    record Nulls(boolean negated) implements ValueTest {
        @Override
        public boolean test(@Nullable Object value) {
            return (value == null) != negated;
        }
    }
}
