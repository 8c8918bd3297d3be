package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of types, in nested scopes. As in C, a struct, variant or enum is kept under its keyword and name. */
final class TypeNames {
    static final class UndeclaredException extends MetadataException {
        private static final long serialVersionUID = 1;

        UndeclaredException(int line, String name) {
            super(line, "the type " + name + " is not declared");
        }
    }

    private final Tokens tokens;
    private final MetadataBudget budget;

    /** Innermost first. */
    private final Deque<Map<String, Type>> scopes = new ArrayDeque<>();

    TypeNames(Tokens tokens, MetadataBudget budget) {
        this.tokens = tokens;
        this.budget = budget;
        enterScope();
    }

    /** Every recursion of the parser passes through here, which bounds it. */
    void enterScope() {
        if (scopes.size() > Type.MAX_DEPTH) {
            throw tokens.mistake("types are nested deeper than the limit of " + Type.MAX_DEPTH);
        }
        scopes.push(new HashMap<>());
    }

    void leaveScope() {
        scopes.pop();
    }

    void leaveInnerScopes() {
        while (scopes.size() > 1) {
            leaveScope();
        }
    }

    Type define(@Nullable String name, Type type) {
        budget.declare(name == null ? 0 : 1);
        if (name != null && scopes.element().put(name, type) != null) {
            throw tokens.mistake("the type " + name + " is declared twice");
        }
        return type;
    }

    Type lookUp(String name) {
        Type type = find(name);
        if (type == null) {
            throw new UndeclaredException(tokens.peek().line(), name);
        }
        return type;
    }

    @Nullable
    Type find(String name) {
        for (Map<String, Type> scope : scopes) {
            Type type = scope.get(name);
            if (type != null) {
                return type;
            }
        }
        return null;
    }
}
