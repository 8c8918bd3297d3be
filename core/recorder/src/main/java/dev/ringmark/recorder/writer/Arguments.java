package dev.ringmark.recorder.writer;

import dev.ringmark.format.EventType;
import dev.ringmark.format.SpanResult;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Generates the code that unpacks a call's arguments, or a span's result, into {@link FieldVariables}. */
sealed interface Arguments permits MarkerArguments, RecordArguments {
    static Arguments ofCall(EventRoute route, Parameters parameters) {
        EventType type = route.type();
        return route.shape() == null
                ? new MarkerArguments(type.format(), type.fields(), parameters, false)
                : new RecordArguments(
                        route.shape(),
                        type.fields(),
                        parameters,
                        false,
                        !route.destinations().isEmpty());
    }

    static Arguments ofResult(EventRoute route, Parameters parameters) {
        SpanResult result = route.type().result();
        return route.resultShape() == null
                ? new MarkerArguments(result.format(), result.fields(), parameters, true)
                : new RecordArguments(
                        route.resultShape(),
                        result.fields(),
                        parameters,
                        true,
                        !route.destinations().isEmpty());
    }

    /** The variables that are passed to each recording's method. */
    List<Variable> recordedVariables();

    /** What {@link #pushForProbes} reads. */
    List<Variable> probed();

    /** Sets the variables, which must be in scope, from the parameters. The code throws if those do not fit. */
    void accept(MethodBuilder code);

    /** The variables by field name, in a method that takes {@link #recordedVariables} as parameters. */
    Map<String, FieldVariables> values(MethodBuilder code);

    /** Leaves what {@link ProbeCalls} takes on the stack. */
    void pushForProbes(MethodBuilder code);

    /** {@link #recordedVariables}, plus {@link #probed} if there are probes. */
    default List<Variable> variables(boolean withProbes) {
        List<Variable> all = new ArrayList<>(recordedVariables());
        for (Variable variable : withProbes ? probed() : List.<Variable>of()) {
            if (!all.contains(variable)) {
                all.add(variable);
            }
        }
        return all;
    }

    /** Brings the variables that are not parameters into scope. */
    default void declare(MethodBuilder code) {
        for (Variable variable : variables(true)) {
            if (!code.isInScope(variable)) {
                code.clear(variable);
            }
        }
    }
}
