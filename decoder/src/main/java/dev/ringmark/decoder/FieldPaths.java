package dev.ringmark.decoder;

import dev.ringmark.decoder.StructReader.Member;
import dev.ringmark.decoder.model.MetadataException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the earlier field that a sequence names as its length, or a variant as its tag. */
final class FieldPaths {
    /** The members so far of a structure; {@code scope} is null unless it is the root of one. */
    private record Level(@Nullable Scope scope, List<Member> members) {}

    /** The structures being compiled, innermost first, and then the scopes before this one. */
    private final Deque<Level> levels = new ArrayDeque<>();

    /** Makes {@code members} visible, including those that are added to the list later. */
    void enter(@Nullable Scope scope, List<Member> members) {
        levels.push(new Level(scope, members));
    }

    void leave() {
        levels.pop();
    }

    IntegerReader resolve(String path) {
        for (Level level : levels) {
            Scope scope = level.scope();
            boolean absolute = scope != null && path.startsWith(scope.pathPrefix);
            String relative = scope != null && absolute ? path.substring(scope.pathPrefix.length()) : path;
            FieldReader found = find(level.members(), relative);
            if (found instanceof IntegerReader integer) {
                return integer;
            }
            if (found != null) {
                throw new MetadataException(path + " is used as a length or a tag, but is not an integer");
            }
        }
        throw new MetadataException(path + " is used as a length or a tag, but is not an earlier field");
    }

    private static @Nullable FieldReader find(List<Member> members, String path) {
        int dot = path.indexOf('.');
        String first = dot < 0 ? path : path.substring(0, dot);
        for (Member member : members) {
            if (member.declaredName().equals(first)) {
                if (dot < 0) {
                    return member.reader();
                }
                return member.reader() instanceof StructReader inner
                        ? find(inner.members(), path.substring(dot + 1))
                        : null;
            }
        }
        return null;
    }
}
