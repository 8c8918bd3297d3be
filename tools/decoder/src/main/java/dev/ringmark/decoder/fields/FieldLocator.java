package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.fields.ConditionalInteger.Candidate;
import dev.ringmark.decoder.fields.ConditionalInteger.Condition;
import dev.ringmark.decoder.fields.FieldPaths.Level;
import dev.ringmark.decoder.fields.StructReader.Member;
import dev.ringmark.decoder.model.FieldLocation;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the earlier field that CTF 2 names as a length or a selector, and the fields that have a role. */
public final class FieldLocator {
    private final FieldPaths paths;
    private final MetadataBudget budget;

    /** Sees the structures that {@code paths} has entered. */
    public FieldLocator(FieldPaths paths, MetadataBudget budget) {
        this.paths = paths;
        this.budget = budget;
    }

    public IntegerReader length(FieldLocation location) {
        IntegerReader found = locate(location);
        if (found.signed || found.isBoolean()) {
            throw new MetadataException(location + " is used as a length, but is not an unsigned integer");
        }
        return found;
    }

    public IntegerReader selector(FieldLocation location, boolean isBoolean) {
        IntegerReader found = locate(location);
        if (found.isBoolean() != isBoolean) {
            throw new MetadataException(location + " is used as a selector "
                    + (isBoolean ? "without ranges, but is not a boolean" : "with ranges, but is not an integer"));
        }
        return found;
    }

    /** Null if no integer of the scope has that role. */
    public static @Nullable IntegerReader withRole(StructReader scope, FieldRole role) {
        List<Candidate> found = new ArrayList<>();
        visitFields(scope, null, (field, condition) -> {
            if (field instanceof IntegerReader integer && integer.roles().contains(role)) {
                found.add(new Candidate(integer, condition));
            }
        });
        return found.isEmpty() ? null : ConditionalInteger.of(found, "the field with the role " + role.label);
    }

    /** The BLOBs that repeat the metadata's uuid. */
    public static List<FieldReader> uuids(StructReader header) {
        List<FieldReader> found = new ArrayList<>();
        visitFields(header, null, (field, condition) -> {
            if (field.roles().contains(FieldRole.UUID)) {
                found.add(field);
            }
        });
        return found;
    }

    private static void visitFields(
            FieldReader field, @Nullable Condition condition, BiConsumer<FieldReader, @Nullable Condition> visitor) {
        if (field instanceof StructReader struct) {
            for (Member member : struct.members()) {
                visitFields(member.reader(), condition, visitor);
            }
        } else if (field instanceof VariantReader variant) {
            for (FieldReader option : variant.distinctOptions()) {
                visitFields(option, new Condition(condition, variant, option), visitor);
            }
        } else {
            visitor.accept(field, condition);
        }
    }

    private IntegerReader locate(FieldLocation location) {
        List<Candidate> found = new ArrayList<>();
        List<Level> levels = paths.levels;
        List<String> path = location.path();
        int depth = startOf(location);
        // The member that is being compiled is not in its structure's list yet.
        while (path.size() > 1
                && depth + 1 < levels.size()
                && levels.get(depth + 1).scope() == null
                && levels.get(depth + 1).name().equals(path.get(0))) {
            depth++;
            path = path.subList(1, path.size());
        }
        collectAmong(levels.get(depth).members(), path, null, found);
        if (found.isEmpty()) {
            throw new MetadataException(
                    location + " is used as a length or a selector, but is not an earlier integer or boolean");
        }
        budget.declare(found.size() - 1L);
        IntegerReader first = found.get(0).field();
        for (Candidate other : found) {
            if (other.field().signed != first.signed || other.field().isBoolean() != first.isBoolean()) {
                throw new MetadataException(location + " leads to fields of different types");
            }
        }
        return ConditionalInteger.of(found, location.toString());
    }

    private int startOf(FieldLocation location) {
        List<Level> levels = paths.levels;
        int depth = levels.size() - 1;
        while (location.origin() != null && levels.get(depth).scope() != location.origin()) {
            if (--depth < 0) {
                throw new MetadataException(location + " is used as a length or a selector, but is in a later scope");
            }
        }
        for (int i = 0; i < location.parents(); i++) {
            if (levels.get(depth--).scope() != null) {
                throw new MetadataException(
                        location + " is used as a length or a selector, but leads out of its scope");
            }
        }
        return depth;
    }

    private void collectAmong(
            List<Member> members, List<String> path, @Nullable Condition condition, List<Candidate> found) {
        // Backwards, since a length mostly comes just before its array.
        for (int i = members.size() - 1; i >= 0; i--) {
            budget.search(1);
            if (members.get(i).declaredName().equals(path.get(0))) {
                collect(members.get(i).reader(), path.subList(1, path.size()), condition, found);
                return;
            }
        }
    }

    private void collect(FieldReader field, List<String> rest, @Nullable Condition condition, List<Candidate> found) {
        budget.search(1);
        if (field instanceof IntegerReader integer && rest.isEmpty()) {
            found.add(new Candidate(integer, condition));
        } else if (field instanceof StructReader struct && !rest.isEmpty()) {
            collectAmong(struct.members(), rest, condition, found);
        } else if (field instanceof VariantReader variant) {
            for (FieldReader option : variant.distinctOptions()) {
                collect(option, rest, new Condition(condition, variant, option), found);
            }
        }
    }
}
