package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.tsdl.Token.Kind;

/** The tokens that are left to parse. It takes two of lookahead to tell a type's last word from a field's name. */
final class Tokens {
    private final Lexer lexer;
    private Token first;
    private Token second;

    Tokens(byte[] source) {
        lexer = new Lexer(source);
        first = lexer.next();
        second = lexer.next();
    }

    /** Whether a syntax error is due to the text ending in the middle of a declaration. */
    boolean ranOut() {
        return at(Kind.END) || lexer.endedAbruptly();
    }

    Token peek() {
        return first;
    }

    Token peekSecond() {
        return second;
    }

    boolean at(Kind kind) {
        return first.kind() == kind;
    }

    Token take() {
        Token taken = first;
        first = second;
        second = lexer.next();
        return taken;
    }

    boolean skip(String wordOrSymbol) {
        boolean found = first.is(wordOrSymbol);
        if (found) {
            take();
        }
        return found;
    }

    void expect(String wordOrSymbol) {
        if (!skip(wordOrSymbol)) {
            throw expected("\"" + wordOrSymbol + "\"");
        }
    }

    String word() {
        if (!at(Kind.WORD)) {
            throw expected("a name");
        }
        return take().text();
    }

    /** Words joined by dots. */
    String path() {
        StringBuilder path = new StringBuilder(word());
        while (skip(".")) {
            checkLength(path.append('.').append(word()));
        }
        return path.toString();
    }

    void checkLength(CharSequence name) {
        if (name.length() > Lexer.MAX_NAME_CHARS) {
            throw Lexer.nameTooLong(first.line());
        }
    }

    long number() {
        boolean negative = !skip("+") && skip("-");
        if (!at(Kind.NUMBER)) {
            throw expected("a number");
        }
        return negative ? -take().number() : take().number();
    }

    /** What follows an attribute's equals sign: a string, a path, or a number, whose text is then decimal. */
    Token value() {
        int line = first.line();
        if (at(Kind.STRING)) {
            return take();
        }
        if (at(Kind.WORD)) {
            return new Token(Kind.WORD, path(), 0, line);
        }
        long number = number();
        return new Token(Kind.NUMBER, Long.toString(number), number, line);
    }

    MetadataException expected(String what) {
        return mistake("expected " + what + " but found " + first.describe());
    }

    MetadataException mistake(String message) {
        return new MetadataException(first.line(), message);
    }
}
