package dev.ringmark.compiler;

import com.sun.source.tree.Tree;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Java's operators on constants. Results are wide; {@link #convert} narrows them to the expression's type. */
final class Operators {
    private Operators() {}

    static Object convert(Object value, TypeKind type) {
        Number number = numberOf(value);
        if (number == null) {
            return value;
        }
        return switch (type) {
            case BYTE -> Byte.valueOf(number.byteValue());
            case SHORT -> Short.valueOf(number.shortValue());
            case CHAR -> Character.valueOf((char) number.intValue());
            case INT -> Integer.valueOf(number.intValue());
            case LONG -> Long.valueOf(number.longValue());
            case FLOAT -> Float.valueOf(number.floatValue());
            case DOUBLE -> Double.valueOf(number.doubleValue());
            default -> value;
        };
    }

    static @Nullable Object unary(Tree.Kind operator, Object operand) {
        Number number = numberOf(operand);
        if (number == null) {
            return operator == Tree.Kind.LOGICAL_COMPLEMENT && operand instanceof Boolean truth ? !truth : null;
        }
        return switch (operator) {
            case UNARY_PLUS -> number;
            case UNARY_MINUS -> isReal(number) ? (Object) (-number.doubleValue()) : (Object) (-number.longValue());
            case BITWISE_COMPLEMENT -> ~number.longValue();
            default -> null;
        };
    }

    static @Nullable Object binary(Tree.Kind operator, Object left, Object right) {
        Number a = numberOf(left);
        Number b = numberOf(right);
        if (operator == Tree.Kind.PLUS && (left instanceof String || right instanceof String)) {
            return String.valueOf(left) + right;
        } else if (a == null || b == null) {
            return logical(operator, left, right);
        } else if (a instanceof Double || b instanceof Double) {
            return real(operator, a.doubleValue(), b.doubleValue());
        } else if (isReal(a) || isReal(b)) {
            return real(operator, a.floatValue(), b.floatValue());
        }
        return integral(operator, a.longValue(), b.longValue(), a instanceof Long);
    }

    private static @Nullable Object logical(Tree.Kind operator, Object a, Object b) {
        return switch (operator) {
            case EQUAL_TO -> a.equals(b);
            case NOT_EQUAL_TO, XOR -> !a.equals(b);
            case AND, CONDITIONAL_AND -> a.equals(true) && b.equals(true);
            case OR, CONDITIONAL_OR -> a.equals(true) || b.equals(true);
            default -> null;
        };
    }

    private static @Nullable Object real(Tree.Kind operator, double a, double b) {
        return switch (operator) {
            case PLUS -> a + b;
            case MINUS -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            case LESS_THAN -> a < b;
            case LESS_THAN_EQUAL -> a <= b;
            case GREATER_THAN -> a > b;
            case GREATER_THAN_EQUAL -> a >= b;
            case EQUAL_TO -> a == b;
            case NOT_EQUAL_TO -> a != b;
            default -> null;
        };
    }

    private static @Nullable Object integral(Tree.Kind operator, long a, long b, boolean leftIsLong) {
        long distance = b & (leftIsLong ? Long.SIZE - 1 : Integer.SIZE - 1);
        return switch (operator) {
            case PLUS -> a + b;
            case MINUS -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> b == 0 ? null : a / b;
            case REMAINDER -> b == 0 ? null : a % b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case LEFT_SHIFT -> a << distance;
            case RIGHT_SHIFT -> a >> distance;
            case UNSIGNED_RIGHT_SHIFT -> (leftIsLong ? a : Integer.toUnsignedLong((int) a)) >>> distance;
            default -> real(operator, Long.compare(a, b), 0);
        };
    }

    private static boolean isReal(Number number) {
        return number instanceof Double || number instanceof Float;
    }

    private static @Nullable Number numberOf(Object value) {
        if (value instanceof Character character) {
            return (int) character;
        }
        return value instanceof Number number ? number : null;
    }
}
