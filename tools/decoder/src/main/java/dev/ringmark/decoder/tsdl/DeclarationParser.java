package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Member;
import dev.ringmark.decoder.tsdl.Token.Kind;
import dev.ringmark.decoder.tsdl.TypeParser.Specifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses blocks, and the statements that declare fields and name types. */
final class DeclarationParser {
    private static final int USUAL_ATTRIBUTES = 16;

    /** All that stands before a statement's declarators. */
    private record Specifiers(Specifier type, boolean isConst, boolean isTypedef) {}

    private final Tokens tokens;
    private final MetadataBudget budget = new MetadataBudget();
    private final TypeNames names;
    private final TypeParser types;

    DeclarationParser(Tokens tokens) {
        this.tokens = tokens;
        names = new TypeNames(tokens, budget);
        types = new TypeParser(tokens, budget, names, this);
    }

    /** Parses a statement that only names a type, if one comes next. */
    boolean skipDeclaration() {
        Token second = tokens.peekSecond();
        // An attribute's name may be any word, as in variant = "debug".
        if (second.is("=") || second.is(":=") || second.is(".")) {
            return false;
        }
        if (skipAlias()) {
            return true;
        }
        if (!atSpecifier() || (second.is("{") && !types.atKeyword())) {
            return false;
        }
        Specifiers specifiers = specifiers(false);
        if (specifiers.isTypedef()) {
            defineAll(declarators(specifiers));
        } else {
            var unused = resolve(specifiers, "");
        }
        tokens.expect(";");
        return true;
    }

    /** Parses a block that is no part of a type. */
    Block topBlock(String keyword) {
        budget.declare(1);
        return block(keyword);
    }

    /** Forgets the names of a {@link #topBlock} that threw. */
    void abandonBlock() {
        names.leaveInnerScopes();
    }

    /** Parses the braces that follow {@code keyword}. */
    Block block(String keyword) {
        Block block = new Block(keyword, tokens.peek().line());
        tokens.expect("{");
        names.enterScope();
        while (!tokens.skip("}")) {
            if (skipDeclaration()) {
                continue;
            }
            String key = tokens.path();
            if (tokens.skip(":=")) {
                block.putScope(key, unnamedType());
            } else {
                tokens.expect("=");
                block.put(key, tokens.value());
            }
            // Only the environment's values are kept, so other blocks count once they are unusually long.
            budget.declare(keyword.equals("env") || block.size() > USUAL_ATTRIBUTES ? 1 : 0);
            tokens.expect(";");
        }
        names.leaveScope();
        return block;
    }

    /** Parses the braces of a struct or a variant. */
    List<Member> members() {
        List<Member> members = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        tokens.expect("{");
        names.enterScope();
        while (!tokens.skip("}")) {
            if (skipAlias()) {
                continue;
            }
            Specifiers specifiers = specifiers(true);
            if (specifiers.isTypedef()) {
                defineAll(declarators(specifiers));
            } else if (tokens.peek().is(";")) {
                var unused = resolve(specifiers, "");
            } else {
                for (Member member : declarators(specifiers)) {
                    if (!taken.add(member.name())) {
                        throw tokens.mistake("the field " + member.name() + " is declared twice");
                    }
                    members.add(member);
                }
            }
            tokens.expect(";");
        }
        names.leaveScope();
        return members;
    }

    /** Parses a type that no declarator follows. */
    Type unnamedType() {
        return resolve(specifiers(false), pointer());
    }

    private boolean skipAlias() {
        if (!tokens.skip("typealias")) {
            return false;
        }
        Type type = dimensions(unnamedType());
        tokens.expect(":=");
        StringBuilder name = new StringBuilder(tokens.word());
        while (tokens.at(Kind.WORD)) {
            tokens.checkLength(name.append(' ').append(tokens.word()));
        }
        names.define(name + pointer(), type);
        tokens.expect(";");
        return true;
    }

    /**
     * Several types may stand in a row, as when the semicolon after a named struct is missing. Babeltrace then gives
     * the first one to the declarators, and so does this.
     */
    private Specifiers specifiers(boolean beforeDeclarator) {
        boolean isTypedef = tokens.skip("typedef");
        boolean isConst = tokens.skip("const");
        isTypedef = isTypedef || tokens.skip("typedef");
        if (types.atKeyword()) {
            Specifier first = types.parse();
            while (atSpecifier() && !((beforeDeclarator || isTypedef) && atDeclarator())) {
                if (types.atKeyword()) {
                    var unused = types.parse();
                } else {
                    isTypedef |= tokens.take().is("typedef");
                }
            }
            return new Specifiers(first, isConst, isTypedef);
        }
        // A name may have several words, as unsigned long does.
        StringBuilder name = new StringBuilder(tokens.word());
        while (tokens.at(Kind.WORD) && !((beforeDeclarator || isTypedef) && atDeclarator())) {
            if (tokens.skip("typedef")) {
                isTypedef = true;
            } else {
                tokens.checkLength(name.append(' ').append(tokens.word()));
            }
        }
        return new Specifiers(new Specifier.Named(name.toString()), isConst, isTypedef);
    }

    /** False for a field's name, so that a semicolon that is missing after one stays an error. */
    private boolean atSpecifier() {
        return tokens.at(Kind.WORD)
                && switch (tokens.peek().text()) {
                    case "typedef",
                            "const",
                            "void",
                            "char",
                            "short",
                            "int",
                            "long",
                            "float",
                            "double",
                            "signed",
                            "unsigned",
                            "_Bool",
                            "_Complex",
                            "_Imaginary" -> true;
                    default -> types.atKeyword() || names.find(tokens.peek().text()) != null;
                };
    }

    /** Whether the next word is the last before the punctuation that ends a declarator. */
    private boolean atDeclarator() {
        Token second = tokens.peekSecond();
        boolean typeGoesOn = types.atKeyword() && (second.is("{") || second.is("<") || second.is(":"));
        return second.kind() != Kind.WORD && !second.is("*") && !typeGoesOn;
    }

    private List<Member> declarators(Specifiers specifiers) {
        List<Member> declared = new ArrayList<>();
        do {
            budget.declare(1);
            Type type = resolve(specifiers, pointer());
            declared.add(new Member(tokens.word(), dimensions(type)));
        } while (tokens.skip(","));
        return declared;
    }

    private void defineAll(List<Member> aliases) {
        for (Member alias : aliases) {
            names.define(alias.name(), alias.type());
        }
    }

    /** A pointer's type is the alias that has its stars in its name. As in C, they belong to one declarator. */
    private Type resolve(Specifiers specifiers, String pointer) {
        if (specifiers.type() instanceof Specifier.Defined defined) {
            if (!pointer.isEmpty()) {
                throw tokens.mistake("a pointer's type must be named by a typealias");
            }
            return defined.type();
        }
        String name = ((Specifier.Named) specifiers.type()).name().concat(pointer);
        Type qualified = specifiers.isConst() ? names.find("const " + name) : null;
        Type type = qualified != null ? qualified : names.lookUp(name);
        return pointer.isEmpty() ? type : ScalarTypes.asPointer(type);
    }

    private String pointer() {
        String stars = "";
        while (tokens.skip("*")) {
            stars = stars.concat(tokens.skip("const") ? " * const" : " *");
            tokens.checkLength(stars);
        }
        return stars;
    }

    /** As in C, the first pair of brackets is the outermost array. */
    private Type dimensions(Type element) {
        if (!tokens.skip("[")) {
            return element;
        }
        Token length = tokens.value();
        if (length.number() < 0) {
            throw tokens.mistake(length.describe() + " is not the length of an array");
        }
        tokens.checkLength(length.text());
        tokens.expect("]");
        budget.declare(1);
        names.enterScope();
        Type inner = dimensions(element);
        names.leaveScope();
        return length.kind() == Kind.NUMBER
                ? new Type.FixedArray(inner, length.number(), 1)
                : new Type.Sequence(inner, length.text());
    }
}
