package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.ProbeField;
import dev.ringmark.filter.NearestNames;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a path of fields from an object, using the run-time class of each object. */
public final class FieldPath {

    private final Class<?> wanted;
    private final Step[] steps;

    /** @param warnings told of each class that lacks a field, on the service's thread */
    FieldPath(ProbeField column, PackageOpener access, Consumer<String> warnings) {
        wanted = column.type();
        steps = column.fields().stream()
                .map(name -> new Step(name, access, warnings))
                .toArray(Step[]::new);
    }

    /** Null if the path meets a null or a missing field. */
    @Nullable
    Object read(@Nullable Object root) throws IllegalAccessException {
        Object value = root;
        for (Step step : steps) {
            value = value == null ? null : step.read(value);
        }
        if (wanted == String.class) {
            return SafeText.of(value);
        }
        return wanted.isInstance(value) ? value : null;
    }

    /** The values cached on a service's class are JDK types only, so they do not pin the agent's class loader. */
    private static final class Step extends ClassValue<Optional<Field>> {
        private final String name;
        private final PackageOpener access;
        private final Consumer<String> warnings;

        Step(String name, PackageOpener access, Consumer<String> warnings) {
            this.name = name;
            this.access = access;
            this.warnings = warnings;
        }

        @Nullable
        Object read(Object owner) throws IllegalAccessException {
            if (owner.getClass().isArray() && name.equals(ClassFiles.ARRAY_LENGTH)) {
                return Array.getLength(owner);
            }
            Optional<Field> field = get(owner.getClass());
            return field.isEmpty() ? null : field.get().get(owner);
        }

        @Override
        protected Optional<Field> computeValue(Class<?> owner) {
            List<String> others = new ArrayList<>();
            try {
                for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
                    for (Field field : type.getDeclaredFields()) {
                        if (Modifier.isStatic(field.getModifiers())) {
                            continue;
                        } else if (field.getName().equals(name)) {
                            return Optional.of(access.open(field));
                        }
                        others.add(field.getName());
                    }
                }
                warnings.accept(owner.getTypeName() + " has no field " + name + ", so null is recorded"
                        + NearestNames.suggest(name, others));
            } catch (RuntimeException | LinkageError e) {
                warnings.accept("cannot read the field " + name + " of " + owner.getName() + ", so null is recorded: "
                        + e.getClass().getName());
            }
            return Optional.empty();
        }
    }
}
