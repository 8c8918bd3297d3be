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

    /** Makes that word the next token again. */
    void seek(Token word) {
        lexer.seek(word);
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

    String wordOrString() {
        return at(Kind.STRING) ? take().text() : word();
    }

    /** Words joined by dots. */
    String path() {
        StringBuilder path = new StringBuilder(wordOrString());
        checkLength(path);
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
        return expression(true).number();
    }

    /** What follows an attribute's equals sign: a string, a path, or a number, whose text is then decimal. */
    Token value() {
        return expression(false);
    }

    /** A value inside any signs and parentheses. */
    private Token expression(boolean mustBeNumber) {
        int parentheses = 0;
        boolean hasSign = false;
        boolean negative = false;
        while (at(Kind.SYMBOL) && (first.is("(") || first.is("+") || first.is("-"))) {
            Token prefix = take();
            parentheses += prefix.is("(") ? 1 : 0;
            hasSign |= !prefix.is("(");
            negative ^= prefix.is("-");
        }
        Token start = first;
        Token value;
        if (at(Kind.NUMBER)) {
            long number = negative ? -take().number() : take().number();
            value = new Token(Kind.NUMBER, Long.toString(number), number, start.line(), start.offset());
        } else if (mustBeNumber || hasSign || !(at(Kind.STRING) || at(Kind.WORD))) {
            throw expected("a number");
        } else {
            value = at(Kind.STRING) ? take() : new Token(Kind.WORD, path(), 0, start.line(), start.offset());
        }
        for (; parentheses > 0; parentheses--) {
            expect(")");
        }
        return value;
    }

    /** Skips to the end of the next pair of braces. */
    void skipBraces() {
        expect("{");
        for (int depth = 1; depth > 0; ) {
            if (at(Kind.END)) {
                throw expected("\"}\"");
            }
            Token token = take();
            depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
        }
    }

    MetadataException expected(String what) {
        return mistake("expected " + what + " but found " + first.describe());
    }

    MetadataException mistake(String message) {
        return new MetadataException(first.line(), message);
    }
}
