package dev.ringmark.eventlist;

/**
 * What the spans of a definition take at their end.
 *
 * @param format that of a marker's result; otherwise empty
 * @param recordClass the binary name of the record that is a tracepoint's result; otherwise empty
 */
public record ResultType(String format, String recordClass) {
    public static final ResultType NONE = new ResultType("", "");
}
