package dev.ringmark.recorder.writer;

import dev.ringmark.spi.ArgumentKinds;
import org.jspecify.annotations.Nullable;

/** Arguments that do not fit a definition. Most are only counted, so it has no stack trace and a lazy message. */
final class ArgumentMismatch extends Exception {
    private static final long serialVersionUID = 1;

    private static final String OF_COUNT = "the number of fields is %2$s, but that of arguments %3$s";
    private static final String OF_FIELD = "field %s takes %s, but got %s";
    private static final String OF_RECORD = "it takes %2$s, but got %3$s";

    private final String template;
    private final String field;
    private final String wanted;
    private final String given;

    private ArgumentMismatch(String template, String field, String wanted, String given) {
        super(null, null, false, false);
        this.template = template;
        this.field = field;
        this.wanted = wanted;
        this.given = given;
    }

    static ArgumentMismatch ofCount(int fields, int arguments) {
        return new ArgumentMismatch(OF_COUNT, "", Integer.toString(fields), Integer.toString(arguments));
    }

    static ArgumentMismatch ofRecord(Class<?> wanted, int kinds, @Nullable Object argument) {
        String given = kinds == ArgumentKinds.OBJECT ? describe(kinds, argument) : "other values";
        return new ArgumentMismatch(OF_RECORD, "", wanted.getName(), given);
    }

    static ArgumentMismatch ofType(String field, String wanted, int kind, @Nullable Object argument) {
        return new ArgumentMismatch(OF_FIELD, field, wanted, describe(kind, argument));
    }

    static ArgumentMismatch ofToString(String field, Throwable failure) {
        return new ArgumentMismatch(
                OF_FIELD,
                field,
                "text",
                "an object whose toString threw " + failure.getClass().getName());
    }

    static String explain(Throwable failure) {
        return failure instanceof ArgumentMismatch mismatch
                ? mismatch.template.formatted(mismatch.field, mismatch.wanted, mismatch.given)
                : "converting an argument threw " + failure.getClass().getName();
    }

    /** Names the argument's type and never its value, which may be secret. */
    private static String describe(int kind, @Nullable Object argument) {
        return switch (kind) {
            case ArgumentKinds.LONG -> "another integer";
            case ArgumentKinds.DOUBLE -> "a floating-point number";
            case ArgumentKinds.BOOLEAN -> "a boolean";
            case ArgumentKinds.CHAR -> "a char";
            default -> argument == null ? "null" : argument.getClass().getTypeName();
        };
    }
}
