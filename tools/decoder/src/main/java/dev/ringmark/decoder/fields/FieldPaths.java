package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.fields.StructReader.Member;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the earlier field that a CTF 1.8 sequence names as its length, or a variant as its tag. */
public final class FieldPaths {
    /** The members so far of a structure, which is either the root of a scope or has a name in its parent. */
    record Level(@Nullable Scope scope, String name, List<Member> members) {}

    private final MetadataBudget budget;

    /** The scopes before this one, and then the structures being compiled, the innermost last. */
    final List<Level> levels = new ArrayList<>();

    public FieldPaths(MetadataBudget budget) {
        this.budget = budget;
    }

    /** Makes {@code members} visible, including those that are added to the list later. */
    public void enter(@Nullable Scope scope, String name, List<Member> members) {
        levels.add(new Level(scope, name, members));
    }

    public void leave() {
        levels.remove(levels.size() - 1);
    }

    public IntegerReader resolve(String path) {
        for (int depth = levels.size() - 1; depth >= 0; depth--) {
            Scope scope = levels.get(depth).scope();
            boolean absolute = scope != null && path.startsWith(scope.pathPrefix);
            String relative = scope != null && absolute ? path.substring(scope.pathPrefix.length()) : path;
            budget.search(path.length());
            FieldReader found = findInOpen(depth, List.of(relative.split("\\.", -1)));
            if (found instanceof IntegerReader integer) {
                return integer.keep();
            }
            if (found != null) {
                throw new MetadataException(path + " is used as a length or a tag, but is not an integer");
            }
        }
        throw new MetadataException(path + " is used as a length or a tag, but is not an earlier field");
    }

    /** A path may also lead into the member that is being compiled, which is not in the list yet. */
    private @Nullable FieldReader findInOpen(int depth, List<String> path) {
        FieldReader found = find(levels.get(depth).members(), path);
        if (found != null || path.size() == 1 || depth + 1 == levels.size()) {
            return found;
        }
        Level inner = levels.get(depth + 1);
        if (inner.scope() != null) {
            return null;
        }
        int steps = 0;
        // A structure that is a variant's option has both names, and a path may give either or both.
        for (String name : inner.name().split("\\.", -1)) {
            steps += steps < path.size() - 1 && isCalled(name, path.get(steps)) ? 1 : 0;
        }
        return steps == 0 ? null : findInOpen(depth + 1, path.subList(steps, path.size()));
    }

    private @Nullable FieldReader find(List<Member> members, List<String> path) {
        FieldReader found = null;
        // Backwards, since a length mostly comes just before its sequence.
        for (int i = members.size() - 1; i >= 0; i--) {
            budget.search(1);
            Member member = members.get(i);
            if (member.declaredName().equals(path.get(0))) {
                found = member.reader();
                break;
            }
            found = isCalled(member.declaredName(), path.get(0)) ? member.reader() : found;
        }
        if (found == null || path.size() == 1) {
            return found;
        }
        return found instanceof StructReader inner ? find(inner.members(), path.subList(1, path.size())) : null;
    }

    /** Either may have the underscore that readers strip. */
    private static boolean isCalled(String declared, String wanted) {
        return declared.equals(wanted) || isPrefixed(declared, wanted) || isPrefixed(wanted, declared);
    }

    private static boolean isPrefixed(String longer, String shorter) {
        return longer.length() == shorter.length() + 1 && longer.startsWith("_") && longer.endsWith(shorter);
    }
}
