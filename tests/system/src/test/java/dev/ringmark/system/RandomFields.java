package dev.ringmark.system;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Random conversions with arguments, and what the specification says that readers give back for them. */
final class RandomFields {
    private RandomFields() {}

    /** An expected {@code Float} stands for any digits that round to it. */
    record Sample(String conversion, Object argument, Object expected) {}

    private record IntegerType(String conversion, int bytes, boolean signed) {
        Sample of(Number argument) {
            BigInteger range = BigInteger.ONE.shiftLeft(Byte.SIZE * bytes);
            BigInteger low = BigInteger.valueOf(argument.longValue()).mod(range);
            BigInteger value = signed && low.testBit(Byte.SIZE * bytes - 1) ? low.subtract(range) : low;
            return new Sample(conversion, argument, value.bitLength() < Long.SIZE ? (Object) value.longValue() : value);
        }
    }

    static Arbitrary<Sample> any() {
        return Arbitraries.oneOf(List.of(integers(), integers(), reals(), texts(), spelledOut()));
    }

    private static Arbitrary<Sample> integers() {
        Arbitrary<String> letters = Arbitraries.of("d", "i", "u", "x", "X", "o");
        Arbitrary<IntegerType> byLength = Combinators.combine(
                        Arbitraries.of("", "08", "-5", "+"),
                        Arbitraries.of("", "hh", "h", "l", "ll", "L", "z", "j"),
                        letters)
                .as((flags, length, letter) -> new IntegerType(
                        "%" + flags + length + letter,
                        Map.of("hh", 1, "h", 2).getOrDefault(length, 8),
                        "di".contains(letter)));
        Arbitrary<IntegerType> stored = Combinators.combine(
                        Arbitraries.of("#", "#n"), Arbitraries.of(1, 2, 4, 8), letters, letters)
                .as((order, bytes, type, letter) ->
                        new IntegerType(order + bytes + type + "%" + letter, bytes, "di".contains(type)));
        Arbitrary<Number> numbers = Arbitraries.oneOf(
                List.of(Arbitraries.longs(), Arbitraries.integers(), Arbitraries.shorts(), Arbitraries.bytes()));
        return Combinators.combine(Arbitraries.oneOf(List.of(byLength, stored)), numbers)
                .as(IntegerType::of);
    }

    private static Arbitrary<Sample> reals() {
        Arbitrary<Double> numbers = Arbitraries.oneOf(List.of(
                Arbitraries.doubles(),
                Arbitraries.randomValue(random -> Double.longBitsToDouble(random.nextLong())),
                Arbitraries.of(Double.NaN, Double.POSITIVE_INFINITY, -0.0, Double.MIN_VALUE, Double.MAX_VALUE)));
        return Combinators.combine(Arbitraries.of("%f", "%.2f", "%e", "%lg", "#8f%a", "#4f%f"), numbers)
                .as((conversion, number) -> {
                    Number stored = conversion.startsWith("#4") ? (Number) number.floatValue() : (Number) number;
                    return new Sample(
                            conversion, number, Double.isFinite(stored.doubleValue()) ? stored : stored.toString());
                });
    }

    private static Arbitrary<Sample> texts() {
        Arbitrary<Integer> codePoints = Arbitraries.oneOf(List.of(
                Arbitraries.integers().between(0, 0xFF),
                Arbitraries.integers().between(0, Character.MAX_CODE_POINT),
                Arbitraries.integers().between(Character.MIN_SURROGATE, Character.MAX_SURROGATE)));
        Arbitrary<String> texts =
                codePoints.map(Character::toString).list().ofMaxSize(30).map(parts -> String.join("", parts));
        return Arbitraries.oneOf(List.of(
                Combinators.combine(Arbitraries.of("%s", "%-10s", "%.3s", "#s%s"), texts.injectNull(0.1))
                        .as((conversion, text) -> new Sample(conversion, text, text == null ? null : wellFormed(text))),
                codePoints.map(point -> new Sample("%c", point, wellFormed(Character.toString(point))))));
    }

    private static Arbitrary<Sample> spelledOut() {
        return Arbitraries.oneOf(List.of(
                Arbitraries.of(true, false).map(truth -> new Sample("%b", truth, truth)),
                Arbitraries.of(true, false).map(truth -> new Sample("%s", truth, truth.toString())),
                Arbitraries.longs().map(number -> new Sample("%s", number, number.toString())),
                Arbitraries.chars().map(letter -> new Sample("%s", letter, wellFormed(letter.toString())))));
    }

    private static String wellFormed(String text) {
        return text.codePoints()
                .mapToObj(
                        point -> Character.getType(point) == Character.SURROGATE ? "\uFFFD" : Character.toString(point))
                .collect(Collectors.joining());
    }
}
