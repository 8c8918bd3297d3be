package dev.ringmark.decoder.tsdl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.tsdl.Token.Kind;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** Splits TSDL into tokens. It works on bytes, since an escape in a string stands for one byte of UTF-8. */
final class Lexer {
    private static final List<String> SYMBOLS =
            List.of(";", "=", "{", "}", ":=", ":", "...", ".", ",", "[", "]", "(", ")", "<", ">", "+", "-", "*");
    private static final String ESCAPE_LETTERS = "abfnrtv\\'\"?";
    private static final String ESCAPE_VALUES = "\007\b\f\n\r\t\013\\'\"?";
    private static final int END = -1;
    private static final int MAX_STRING_BYTES = 1 << 20;

    static final int MAX_NAME_CHARS = 1024;

    private final byte[] source;
    private int position;
    private int line = 1;

    Lexer(byte[] source) {
        this.source = source;
    }

    Token next() {
        skipBlanksAndComments();
        int start = position;
        int c = peek();
        if (c == END) {
            return new Token(Kind.END, "", 0, line, start);
        }
        if (c == '"' || c == '\'') {
            return new Token(Kind.STRING, readString(), 0, line, start);
        }
        if (isWordPart(c)) {
            String word = readWord();
            return c <= '9'
                    ? new Token(Kind.NUMBER, word, parseNumber(word), line, start)
                    : new Token(Kind.WORD, word, 0, line, start);
        }
        for (String symbol : SYMBOLS) {
            if (skip(symbol)) {
                return new Token(Kind.SYMBOL, symbol, 0, line, start);
            }
        }
        String shown = c > ' ' && c < 0x7F ? "character " + (char) c : "byte 0x" + Integer.toHexString(c);
        throw new MetadataException(line, "unexpected " + shown);
    }

    /** Makes that word the next token again. */
    void seek(Token word) {
        position = word.offset();
        line = word.line();
    }

    /** Whether all input is consumed, and its last non-blank character is not a semicolon. */
    boolean endedAbruptly() {
        int end = source.length;
        while (end > 0 && source[end - 1] >= 0 && source[end - 1] <= ' ') {
            end--;
        }
        return position == source.length && (end == 0 || source[end - 1] != ';');
    }

    static MetadataException nameTooLong(int line) {
        return new MetadataException(line, "a name is longer than the limit of " + MAX_NAME_CHARS + " characters");
    }

    private void skipBlanksAndComments() {
        while (true) {
            int c = peek();
            if (c == ' ' || (c >= '\t' && c <= '\r')) {
                take();
            } else if (skip("//")) {
                while (peek() != '\n' && peek() != END) {
                    take();
                }
            } else if (skip("/*")) {
                int firstLine = line;
                while (!skip("*/")) {
                    if (take() == END) {
                        throw new MetadataException(firstLine, "a comment is not closed");
                    }
                }
            } else {
                return;
            }
        }
    }

    private String readWord() {
        int start = position;
        while (isWordPart(peek())) {
            position++;
        }
        if (position - start > MAX_NAME_CHARS) {
            throw nameTooLong(line);
        }
        return new String(source, start, position - start, ISO_8859_1);
    }

    private long parseNumber(String word) {
        int end = word.length();
        while ("uUlL".indexOf(word.charAt(end - 1)) >= 0) {
            end--;
        }
        boolean hex = word.startsWith("0x") || word.startsWith("0X");
        try {
            return Long.parseUnsignedLong(word, hex ? 2 : 0, end, hex ? 16 : word.startsWith("0") ? 8 : 10);
        } catch (NumberFormatException e) {
            throw new MetadataException(line, word + " is not an integer of at most 64 bits");
        }
    }

    private String readString() {
        int firstLine = line;
        int quote = take();
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (int c = take(); c != quote; c = take()) {
            if (c == END) {
                throw new MetadataException(firstLine, "a string is not closed");
            }
            if (content.size() == MAX_STRING_BYTES) {
                throw new MetadataException(firstLine, "a string is longer than the limit of 1 MiB");
            }
            content.write(c == '\\' ? readEscape() : c);
        }
        return content.toString(UTF_8);
    }

    private int readEscape() {
        int letter = ESCAPE_LETTERS.indexOf(peek());
        if (letter >= 0) {
            take();
            return ESCAPE_VALUES.charAt(letter);
        }
        boolean hex = skip("x") || skip("X");
        int radix = hex ? 16 : 8;
        int start = position;
        int value = 0;
        while (position - start < (hex ? 2 : 3) && Character.digit(peek(), radix) >= 0) {
            value = value * radix + Character.digit(take(), radix);
        }
        if (position == start || value > 0xFF) {
            throw new MetadataException(line, "a string has an unknown escape");
        }
        return value;
    }

    private boolean skip(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (position + i == source.length || source[position + i] != text.charAt(i)) {
                return false;
            }
        }
        position += text.length();
        return true;
    }

    private int peek() {
        return position < source.length ? source[position] & 0xFF : END;
    }

    private int take() {
        int c = peek();
        if (c == '\n') {
            line++;
        }
        if (c != END) {
            position++;
        }
        return c;
    }

    private static boolean isWordPart(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    }
}
