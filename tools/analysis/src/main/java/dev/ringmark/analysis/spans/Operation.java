package dev.ringmark.analysis.spans;

/**
 * A span's name together with the values that tell its kinds apart, such as a route or a statement.
 *
 * @param label those values as text that is not escaped yet, or empty if there are none
 */
public record Operation(SpanName name, String label) {
    /** As in {@code GET /orders/{id} (http:request)}. */
    public String title() {
        return label.isEmpty() ? name.brief() : label + " (" + name.brief() + ")";
    }
}
