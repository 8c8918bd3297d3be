package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import dev.ringmark.decoder.model.Type.Member;
import dev.ringmark.decoder.tsdl.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses types and blocks, and keeps the names that types are given. */
final class TypeParser {
    private static final int MAX_LABELS = 65_536;
    private static final int USUAL_ATTRIBUTES = 16;

    private final Tokens tokens;
    private final MetadataBudget budget = new MetadataBudget();

    /** Innermost first. As in C, a named struct, variant or enum is kept under its keyword and name. */
    private final Deque<Map<String, Type>> namedTypes = new ArrayDeque<>();

    TypeParser(Tokens tokens) {
        this.tokens = tokens;
        enterScope();
    }

    /** Parses a statement that only names a type, if one comes next. */
    boolean skipDeclaration() {
        if (skipAlias()) {
            return true;
        }
        Token next = tokens.peek();
        if (!next.is("struct") && !next.is("variant") && !next.is("enum")) {
            return false;
        }
        type(false);
        tokens.expect(";");
        return true;
    }

    /** Parses a block that is no part of a type. */
    Block topBlock(String keyword) {
        budget.declare(1);
        return block(keyword);
    }

    /** Parses the braces that follow {@code keyword}. */
    private Block block(String keyword) {
        Block block = new Block(keyword, tokens.peek().line());
        tokens.expect("{");
        enterScope();
        while (!tokens.skip("}")) {
            if (skipDeclaration()) {
                continue;
            }
            String key = tokens.path();
            if (tokens.skip(":=")) {
                block.putScope(key, type(false));
            } else {
                tokens.expect("=");
                block.put(key, tokens.value());
            }
            // Only the environment's values are kept, so other blocks count once they are unusually long.
            budget.declare(keyword.equals("env") || block.size() > USUAL_ATTRIBUTES ? 1 : 0);
            tokens.expect(";");
        }
        namedTypes.pop();
        return block;
    }

    private boolean skipAlias() {
        if (tokens.skip("typealias")) {
            Type type = dimensions(type(false));
            tokens.expect(":=");
            define((tokens.skip("const") ? "const " : "") + typeName(false), type);
        } else if (tokens.skip("typedef")) {
            for (Member alias : declarators(type(true))) {
                define(alias.name(), alias.type());
            }
        } else {
            return false;
        }
        tokens.expect(";");
        return true;
    }

    private Type type(boolean beforeDeclarator) {
        boolean constant = tokens.skip("const");
        if (tokens.skip("integer")) {
            return ScalarTypes.integer(block("integer"));
        }
        if (tokens.skip("floating_point")) {
            return ScalarTypes.real(block("floating_point"));
        }
        if (tokens.skip("string")) {
            if (tokens.peek().is("{")) {
                // Its one attribute is the encoding, and UTF-8 covers both that there are.
                block("string");
            }
            return new Type.Text();
        }
        if (tokens.skip("struct")) {
            return struct();
        }
        if (tokens.skip("variant")) {
            return variant();
        }
        if (tokens.skip("enum")) {
            return enumeration();
        }
        String name = typeName(beforeDeclarator);
        Type qualified = constant ? find("const " + name) : null;
        return qualified != null ? qualified : lookUp(name);
    }

    /** A name may have several words, as {@code unsigned long} does. */
    private String typeName(boolean beforeDeclarator) {
        StringBuilder name = new StringBuilder(tokens.word());
        while (tokens.at(Kind.WORD)
                && (!beforeDeclarator
                        || tokens.peekSecond().kind() == Kind.WORD
                        || tokens.peekSecond().is("*"))) {
            tokens.checkLength(name.append(' ').append(tokens.word()));
        }
        while (tokens.skip("*")) {
            tokens.checkLength(name.append(" *"));
        }
        return name.toString();
    }

    private Type struct() {
        String name = optionalName("struct");
        if (name != null && !tokens.peek().is("{")) {
            return lookUp(name);
        }
        List<Member> members = members();
        long alignment = 1;
        if (tokens.peekSecond().is("(") && tokens.skip("align")) {
            tokens.expect("(");
            alignment = tokens.number();
            if (!ScalarTypes.isAlignment(alignment)) {
                throw tokens.mistake("align must be " + ScalarTypes.ALIGNMENTS + ", not " + alignment);
            }
            tokens.expect(")");
        }
        return define(name, new Type.Struct(members, (int) alignment));
    }

    private Type variant() {
        String name = optionalName("variant");
        String tag = null;
        if (tokens.skip("<")) {
            tag = tokens.path();
            tokens.expect(">");
        }
        if (name != null && !tokens.peek().is("{")) {
            if (!(lookUp(name) instanceof Type.Variant declared)) {
                throw tokens.mistake("the type " + name + " is not a variant");
            }
            return tag == null ? declared : new Type.Variant(tag, declared.options());
        }
        return define(name, new Type.Variant(tag, members()));
    }

    private Type enumeration() {
        String name = optionalName("enum");
        if (name != null && !tokens.peek().is("{") && !tokens.peek().is(":")) {
            return lookUp(name);
        }
        enterScope();
        Type container = tokens.skip(":") ? type(false) : lookUp("int");
        namedTypes.pop();
        if (!(container instanceof Type.Int integer)) {
            throw tokens.mistake("an enum must be stored as an integer");
        }
        return define(name, new Type.Enumeration(integer, labels(integer.signed())));
    }

    private List<Label> labels(boolean signed) {
        List<Label> labels = new ArrayList<>();
        tokens.expect("{");
        long next = 0;
        while (!tokens.skip("}")) {
            String label = tokens.at(Kind.STRING) ? tokens.take().text() : tokens.word();
            long first = tokens.skip("=") ? tokens.number() : next;
            long last = tokens.skip("...") ? tokens.number() : first;
            if (signed ? last < first : Long.compareUnsigned(last, first) < 0) {
                throw tokens.mistake("the range of " + label + " ends before it starts");
            }
            if (labels.size() == MAX_LABELS) {
                throw tokens.mistake("an enum has more labels than the limit of " + MAX_LABELS);
            }
            budget.declare(1);
            labels.add(new Label(label, first, last));
            next = last + 1;
            if (!tokens.peek().is("}")) {
                tokens.expect(",");
            }
        }
        return labels;
    }

    private List<Member> members() {
        List<Member> members = new ArrayList<>();
        Set<String> names = new HashSet<>();
        tokens.expect("{");
        enterScope();
        while (!tokens.skip("}")) {
            if (skipAlias()) {
                continue;
            }
            Type type = type(true);
            for (Member member : tokens.peek().is(";") ? List.<Member>of() : declarators(type)) {
                if (!names.add(member.name())) {
                    throw tokens.mistake("the field " + member.name() + " is declared twice");
                }
                members.add(member);
            }
            tokens.expect(";");
        }
        namedTypes.pop();
        return members;
    }

    private List<Member> declarators(Type type) {
        List<Member> declared = new ArrayList<>();
        do {
            budget.declare(1);
            declared.add(new Member(tokens.word(), dimensions(type)));
        } while (tokens.skip(","));
        return declared;
    }

    /** As in C, the first pair of brackets is the outermost array. */
    private Type dimensions(Type element) {
        if (!tokens.skip("[")) {
            return element;
        }
        Token length = tokens.value();
        if (length.kind() == Kind.STRING || length.number() < 0) {
            throw tokens.mistake(length.describe() + " is not the length of an array");
        }
        tokens.expect("]");
        budget.declare(1);
        enterScope();
        Type inner = dimensions(element);
        namedTypes.pop();
        return length.kind() == Kind.NUMBER
                ? new Type.FixedArray(inner, length.number())
                : new Type.Sequence(inner, length.text());
    }

    private @Nullable String optionalName(String keyword) {
        return tokens.at(Kind.WORD) ? keyword + " " + tokens.word() : null;
    }

    /** Every recursion of this parser passes through here, which bounds it. */
    private void enterScope() {
        if (namedTypes.size() > Type.MAX_DEPTH) {
            throw tokens.mistake("types are nested deeper than the limit of " + Type.MAX_DEPTH);
        }
        namedTypes.push(new HashMap<>());
    }

    private Type define(@Nullable String name, Type type) {
        budget.declare(name == null ? 0 : 1);
        if (name != null && namedTypes.element().put(name, type) != null) {
            throw tokens.mistake("the type " + name + " is declared twice");
        }
        return type;
    }

    private Type lookUp(String name) {
        Type type = find(name);
        if (type == null) {
            throw tokens.mistake("the type " + name + " is not declared");
        }
        return type;
    }

    private @Nullable Type find(String name) {
        for (Map<String, Type> scope : namedTypes) {
            Type type = scope.get(name);
            if (type != null) {
                return type;
            }
        }
        return null;
    }
}
