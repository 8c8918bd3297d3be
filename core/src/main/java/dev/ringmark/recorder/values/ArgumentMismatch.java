package dev.ringmark.recorder.values;

import dev.ringmark.spi.MarkCall;
import org.jspecify.annotations.Nullable;

/** Arguments that do not fit a format. It has no stack trace and no text until asked, since most are only counted. */
public final class Misfit extends Exception {
    private static final long serialVersionUID = 1;

    private final @Nullable String field;
    private final String wanted;
    private final String given;

    private Misfit(@Nullable String field, String wanted, String given) {
        super(null, null, false, false);
        this.field = field;
        this.wanted = wanted;
        this.given = given;
    }

    static Misfit ofCount(int fields, int arguments) {
        return new Misfit(null, Integer.toString(fields), Integer.toString(arguments));
    }

    /** Names the argument's type and never its value, which may be secret. */
    static Misfit ofType(String field, String wanted, int kind, @Nullable Object argument) {
        String given = switch (kind) {
            case MarkCall.LONG -> "another integer";
            case MarkCall.DOUBLE -> "a floating-point number";
            case MarkCall.BOOLEAN -> "a boolean";
            case MarkCall.CHAR -> "a char";
            default -> argument == null ? "null" : argument.getClass().getTypeName();
        };
        return new Misfit(field, wanted, given);
    }

    static Misfit ofToString(String field, Throwable failure) {
        return new Misfit(
                field,
                "text",
                "an object whose toString threw " + failure.getClass().getName());
    }

    public static String explain(Throwable failure) {
        if (!(failure instanceof Misfit misfit)) {
            return "converting an argument threw " + failure.getClass().getName();
        }
        return misfit.field == null
                ? "the number of fields is " + misfit.wanted + ", but that of arguments " + misfit.given
                : "field " + misfit.field + " takes " + misfit.wanted + ", but got " + misfit.given;
    }
}
