package dev.ringmark.format.marker;

/** Finds the word of a format that names a field. */
final class FieldLabels {
    private static final String BETWEEN_NAME_AND_VALUE = "=:#$\"'([{<";

    private FieldLabels() {}

    /**
     * The last word of the text before a conversion, or the empty string.
     *
     * @param afterValue whether the text directly follows another conversion
     */
    static String find(String text, boolean afterValue) {
        int end = text.endsWith("0x") || text.endsWith("0X") ? text.length() - 2 : text.length();
        boolean assigned = false;
        while (end > 0 && separatesNameAndValue(text.charAt(end - 1))) {
            end--;
            assigned |= text.charAt(end) == '=' || text.charAt(end) == ':';
        }
        int start = end;
        while (start > 0 && !Character.isWhitespace(text.charAt(start - 1))) {
            start--;
        }
        boolean unitOfPreviousValue = afterValue && start == 0 && end > 0 && Character.isLetter(text.charAt(0));
        boolean endsPhrase = end > 0 && ",;".indexOf(text.charAt(end - 1)) >= 0;
        return endsPhrase || (unitOfPreviousValue && !assigned) ? "" : text.substring(start, end);
    }

    private static boolean separatesNameAndValue(char c) {
        return Character.isWhitespace(c) || BETWEEN_NAME_AND_VALUE.indexOf(c) >= 0;
    }
}
