package dev.ringmark.decoder.tsdl;

/**
 * One word of TSDL.
 *
 * @param text a string's content with its escapes resolved; otherwise as written
 * @param number the 64 bits of a number
 * @param offset of its first byte in the text
 */
record Token(Kind kind, String text, long number, int line, int offset) {
    enum Kind {
        WORD,
        NUMBER,
        STRING,
        SYMBOL,
        END
    }

    /** Whether this is the given keyword or symbol, which a string with the same content is not. */
    boolean is(String wordOrSymbol) {
        return kind != Kind.STRING && text.equals(wordOrSymbol);
    }

    String describe() {
        return kind == Kind.END
                ? "the end of the file"
                : "\"" + (text.length() > 80 ? text.substring(0, 80) + "…" : text) + "\"";
    }
}
