package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Label;
import dev.ringmark.decoder.model.Type.Member;
import dev.ringmark.decoder.tsdl.Token.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the types that start with a keyword of TSDL. */
final class TypeParser {
    private static final int MAX_LABELS = 65_536;
    private static final Set<String> KEYWORDS =
            Set.of("integer", "floating_point", "string", "struct", "variant", "enum");

    sealed interface Specifier {
        record Defined(Type type) implements Specifier {}

        /** Not looked up yet, since a declarator's stars become part of the name. */
        record Named(String name) implements Specifier {}
    }

    private final Tokens tokens;
    private final MetadataBudget budget;
    private final TypeNames names;
    private final DeclarationParser declarations;

    TypeParser(Tokens tokens, MetadataBudget budget, TypeNames names, DeclarationParser declarations) {
        this.tokens = tokens;
        this.budget = budget;
        this.names = names;
        this.declarations = declarations;
    }

    boolean atKeyword() {
        return tokens.at(Kind.WORD) && KEYWORDS.contains(tokens.peek().text());
    }

    /** Only for when it is {@link #atKeyword}. */
    Specifier parse() {
        String keyword = tokens.word();
        return switch (keyword) {
            case "integer" -> new Specifier.Defined(ScalarTypes.integer(declarations.block(keyword)));
            case "floating_point" -> new Specifier.Defined(ScalarTypes.real(declarations.block(keyword)));
            case "string" -> new Specifier.Defined(string());
            case "struct" -> struct();
            case "variant" -> new Specifier.Defined(variant());
            default -> enumeration();
        };
    }

    private Type string() {
        if (tokens.peek().is("{")) {
            // Its one attribute is the encoding, and UTF-8 covers both that there are.
            declarations.block("string");
        }
        return new Type.Text(StandardCharsets.UTF_8);
    }

    private Specifier struct() {
        String name = optionalName("struct");
        if (name != null && !tokens.peek().is("{")) {
            return new Specifier.Named(name);
        }
        List<Member> members = declarations.members();
        long alignment = 0;
        if (tokens.peekSecond().is("(") && tokens.skip("align")) {
            tokens.expect("(");
            alignment = tokens.number();
            if (alignment != 0 && !ScalarTypes.isAlignment(alignment)) {
                throw tokens.mistake("align must be " + ScalarTypes.ALIGNMENTS + ", not " + alignment);
            }
            tokens.expect(")");
        }
        return new Specifier.Defined(names.define(name, new Type.Struct(members, (int) Math.max(1, alignment))));
    }

    private Type variant() {
        String name = optionalName("variant");
        String tag = null;
        if (tokens.skip("<")) {
            tag = tokens.path();
            tokens.expect(">");
        }
        if (name != null && !tokens.peek().is("{")) {
            if (!(names.lookUp(name) instanceof Type.Variant declared)) {
                throw tokens.mistake("the type " + name + " is not a variant");
            }
            return tag == null ? declared : new Type.Variant(tag, declared.options());
        }
        return names.define(name, new Type.Variant(tag, declarations.members()));
    }

    private Specifier enumeration() {
        String name = optionalName("enum");
        if (name != null && !tokens.peek().is("{") && !tokens.peek().is(":")) {
            return new Specifier.Named(name);
        }
        names.enterScope();
        Type container = tokens.skip(":") ? declarations.unnamedType() : names.lookUp("int");
        names.leaveScope();
        if (!(container instanceof Type.Int integer)) {
            throw tokens.mistake("an enum must be stored as an integer");
        }
        return new Specifier.Defined(names.define(name, new Type.Enumeration(integer, labels(integer.signed()))));
    }

    private List<Label> labels(boolean signed) {
        List<Label> labels = new ArrayList<>();
        tokens.expect("{");
        long next = 0;
        while (!tokens.skip("}")) {
            String label = tokens.wordOrString();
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

    private @Nullable String optionalName(String keyword) {
        return tokens.at(Kind.WORD) ? keyword + " " + tokens.word() : null;
    }
}
