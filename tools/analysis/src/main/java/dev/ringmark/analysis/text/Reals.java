package dev.ringmark.analysis.text;

import com.fasterxml.jackson.core.io.NumberOutput;

/** The shortest decimal that reads back as the same number. Before JDK 19, {@code toString} may add a digit. */
public final class Reals {
    private Reals() {}

    public static String shortest(double value, boolean binary32) {
        return binary32 ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    }
}
