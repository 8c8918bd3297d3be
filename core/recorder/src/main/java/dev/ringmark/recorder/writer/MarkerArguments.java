package dev.ringmark.recorder.writer;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.spi.ArgumentKinds;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unpacks a marker's arguments. Any conversion happens in place, once, and before a ring is claimed. */
final class MarkerArguments implements Arguments {
    private static final Method ARGUMENT_LIST = Methods.of(FieldConverter.class, "argumentList");
    private static final Method BOXED_LIST = Methods.of(FieldConverter.class, "boxedList");
    private static final Conversions TO_BITS = Conversions.of("toBits", "listedBits");
    private static final Conversions TO_TEXT = Conversions.of("toText", "listedText");
    private static final Conversions IS_PRESENT = Conversions.of("isPresent", "isListed");
    private static final Method IS_SAME = Methods.of(MarkerArguments.class, "isSame");
    private static final Method IS_TEXT = Methods.of(MarkerArguments.class, "isText");
    private static final Method AS_TEXT = Methods.of(FieldConverter.class, "asText");
    private static final Method NEW_ARRAY = Methods.of(MarkerArguments.class, "newArray");
    private static final Method SET_SCALAR = Methods.of(MarkerArguments.class, "setScalar");
    private static final Method SET_TEXT = Methods.of(MarkerArguments.class, "setText");

    /** Two {@link FieldConverter} methods for one step. The second takes less bytecode to call, for wide formats. */
    private record Conversions(Method ofAny, Method ofListed) {
        static Conversions of(String ofAny, String ofListed) {
            return new Conversions(Methods.of(FieldConverter.class, ofAny), Methods.of(FieldConverter.class, ofListed));
        }
    }

    /** Its variables are the method's parameters where the position has them, and locals otherwise. */
    private record Argument(
            FieldConverter converter,
            Variable bits,
            Variable object,
            @Nullable Variable present) {
        boolean isText() {
            return converter.type() instanceof FieldType.Text;
        }

        FieldVariables value() {
            FieldVariables value = isText() ? new FieldVariables.Text(object, bits) : new FieldVariables.Scalar(bits);
            return present == null
                    ? value
                    : new FieldVariables.Tagged(present, Map.of(FieldVariables.Tagged.CONTENT, value));
        }
    }

    private final Parameters parameters;
    private final boolean isBoxed;
    private final List<Argument> arguments = new ArrayList<>();
    private final Map<String, FieldVariables> values = new LinkedHashMap<>();

    MarkerArguments(String format, List<Field> fields, Parameters parameters, boolean nullable) {
        this.parameters = parameters;
        isBoxed = fields.size() > ArgumentKinds.MAX_UNBOXED;
        List<Conversion> conversions = MarkerFormat.parse(format).conversions();
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            FieldType type = conversions.get(i).field().type();
            Argument argument = new Argument(
                    new FieldConverter(i, name, type, conversions.get(i).letter(), nullable),
                    !isBoxed ? parameters.bits.get(i) : new Variable(long.class),
                    i < parameters.objects.size() ? parameters.objects.get(i) : new Variable(Object.class),
                    fields.get(i).type() instanceof FieldType.Boxed ? new Variable(boolean.class) : null);
            arguments.add(argument);
            values.put(name, argument.value());
        }
    }

    @Override
    public List<Variable> recordedVariables() {
        return FieldVariables.variablesOf(values);
    }

    @Override
    public List<Variable> probed() {
        return recordedVariables();
    }

    @Override
    public Map<String, FieldVariables> values(MethodBuilder code) {
        return values;
    }

    @Override
    public void accept(MethodBuilder code) {
        Label done = code.label();
        Label convert = code.label();
        if (hasDirectKinds()) {
            // A generated branch has its own profile, so the JIT compiler prunes unused conversions.
            takeDirectly(code, convert);
            code.jump(done);
        }
        code.place(convert);
        List<Object> operands = new ArrayList<>(List.of(arguments.size(), parameters.kinds));
        boolean mayComeSingly = isBoxed && arguments.size() <= parameters.objects.size();
        operands.addAll(mayComeSingly ? parameters.objects : parameters.objects.subList(0, 1));
        Variable list = new Variable(Object[].class);
        code.call(mayComeSingly ? BOXED_LIST : ARGUMENT_LIST, operands.toArray());
        code.store(list);
        for (Argument argument : arguments) {
            if (argument.present() != null) {
                convert(code, argument, list, IS_PRESENT, argument.present());
            }
            if (!argument.isText() || argument.converter().letter() == 'c') {
                convert(code, argument, list, TO_BITS, argument.bits());
            }
            if (argument.isText()) {
                convert(code, argument, list, TO_TEXT, argument.object());
            }
        }
        code.place(done);
    }

    @Override
    public void pushForProbes(MethodBuilder code) {
        Variable array = new Variable(Object[].class);
        code.call(NEW_ARRAY, arguments.size());
        code.store(array);
        for (Argument argument : arguments) {
            FieldConverter field = argument.converter();
            if (argument.isText()) {
                code.call(SET_TEXT, array, field.position(), argument.object(), argument.bits());
            } else {
                code.call(
                        SET_SCALAR,
                        array,
                        field,
                        argument.bits(),
                        argument.present() == null ? true : argument.present());
            }
        }
        code.push(array);
    }

    private boolean hasDirectKinds() {
        for (Argument argument : arguments) {
            if (argument.converter().directKind() == ArgumentKinds.ABSENT) {
                return false;
            }
        }
        return arguments.size() <= parameters.objects.size();
    }

    /** Jumps if any argument needs converting. */
    private void takeDirectly(MethodBuilder code, Label convert) {
        int kinds = 0;
        for (Argument argument : arguments) {
            kinds |= argument.converter().directKind() << (argument.converter().position() * ArgumentKinds.BITS);
        }
        code.call(IS_SAME, parameters.kinds, isBoxed ? ArgumentKinds.objects(arguments.size()) : kinds);
        code.jumpIf(false, convert);
        for (Argument argument : arguments) {
            if (argument.isText() && !isBoxed) {
                code.call(IS_TEXT, argument.object());
                code.jumpIf(false, convert);
            } else if (isBoxed && !argument.isText()) {
                code.call(Boxes.IS_OF_KIND, argument.converter().directKind(), argument.object());
                code.jumpIf(false, convert);
                code.call(Boxes.BITS_OF, argument.object());
                code.store(argument.bits());
            }
            if (argument.present() != null) {
                code.assign(argument.present(), true);
            }
        }
        // Last, because escape analysis cannot remove a box that is still live at a text's type check.
        for (Argument argument : arguments) {
            if (argument.isText() && isBoxed) {
                code.call(AS_TEXT, argument.converter(), argument.object());
                code.store(argument.object());
            }
        }
    }

    private void convert(MethodBuilder code, Argument argument, Variable list, Conversions step, Variable result) {
        if (isBoxed) {
            code.call(step.ofListed(), argument.converter(), list);
        } else {
            code.call(step.ofAny(), argument.converter(), parameters.kinds, argument.bits(), argument.object(), list);
        }
        code.store(result);
    }

    static boolean isSame(int kinds, int wanted) {
        return kinds == wanted;
    }

    static boolean isText(@Nullable Object argument) {
        return argument == null || argument instanceof String;
    }

    static @Nullable Object[] newArray(int length) {
        return new Object[length];
    }

    static void setScalar(@Nullable Object[] array, FieldConverter field, long bits, boolean present) {
        array[field.position()] = present ? Encoding.basicValue(field.type(), bits) : null;
    }

    static void setText(@Nullable Object[] array, int position, @Nullable Object text, long bits) {
        array[position] = Encoding.stringOf(text, bits);
    }
}
