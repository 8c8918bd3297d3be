package dev.ringmark.recorder.writer;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.recorder.bytecode.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The variables in which generated code holds one field. */
sealed interface FieldVariables {
    void addVariablesTo(List<Variable> variables);

    /** A number or a boolean, which is stored as the low bytes of its bits. */
    record Scalar(Variable bits) implements FieldVariables {
        @Override
        public void addVariablesTo(List<Variable> variables) {
            variables.add(bits);
        }
    }

    /** A {@code String}, a {@code Character}, null, or a {@link PrimitiveText} that formats {@code bits}. */
    record Text(Variable text, @Nullable Variable bits) implements FieldVariables {
        @Override
        public void addVariablesTo(List<Variable> variables) {
            variables.add(text);
            if (bits != null) {
                variables.add(bits);
            }
        }

        Object bitsOperand() {
            return bits == null ? 0L : bits;
        }
    }

    /** An array of primitives, or null. */
    record Elements(Variable array) implements FieldVariables {
        @Override
        public void addVariablesTo(List<Variable> variables) {
            variables.add(array);
        }
    }

    /** A nullable value: a box, UUID, Instant, Duration or nested record. While absent, its parts hold 0 or null. */
    record Tagged(Variable present, Map<String, FieldVariables> parts) implements FieldVariables {
        /** The name of a box's only part. */
        static final String CONTENT = "value";

        /** The parts that a recording stores. */
        static List<Field> partsOf(FieldType type) {
            if (type instanceof FieldType.Boxed boxed) {
                return List.of(new Field(CONTENT, boxed.value()));
            }
            return type instanceof FieldType.Pair pair ? pair.parts() : ((FieldType.Struct) type).fields();
        }

        FieldVariables part(String name) {
            return Objects.requireNonNull(parts.get(name));
        }

        @Override
        public void addVariablesTo(List<Variable> variables) {
            variables.add(present);
            for (FieldVariables part : parts.values()) {
                part.addVariablesTo(variables);
            }
        }
    }

    static List<Variable> variablesOf(Map<String, FieldVariables> values) {
        List<Variable> variables = new ArrayList<>();
        for (FieldVariables value : values.values()) {
            value.addVariablesTo(variables);
        }
        return variables;
    }
}
