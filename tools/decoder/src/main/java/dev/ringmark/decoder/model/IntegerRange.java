package dev.ringmark.decoder.model;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Integers as CTF 2 states them, both included. Those of a selector are stated before its sign is known. */
public record IntegerRange(BigInteger first, BigInteger last) {
    private static final BigInteger MIN_SIGNED = BigInteger.valueOf(Long.MIN_VALUE);
    private static final BigInteger MAX_SIGNED = BigInteger.valueOf(Long.MAX_VALUE);
    private static final BigInteger MAX_UNSIGNED = MAX_SIGNED.subtract(MIN_SIGNED);

    /** Labels for those parts of the ranges that 64 bits can hold. */
    public static List<Type.Label> labels(String name, List<IntegerRange> ranges, boolean signed) {
        List<Type.Label> labels = new ArrayList<>();
        for (IntegerRange range : ranges) {
            BigInteger first = range.first.max(signed ? MIN_SIGNED : BigInteger.ZERO);
            BigInteger last = range.last.min(signed ? MAX_SIGNED : MAX_UNSIGNED);
            if (first.compareTo(last) <= 0) {
                labels.add(new Type.Label(name, first.longValue(), last.longValue()));
            }
        }
        return labels;
    }
}
