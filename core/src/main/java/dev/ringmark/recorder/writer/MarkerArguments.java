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

/** The arguments of a format. Those that need it are converted in place, once and before any ring is held. */
final class MarkerArguments implements Arguments {
    private static final Method ARGUMENT_LIST = Methods.of(FieldConverter.class, "argumentList");
    private static final Method TO_BITS = Methods.of(FieldConverter.class, "toBits");
    private static final Method TO_TEXT = Methods.of(FieldConverter.class, "toText");
    private static final Method IS_PRESENT = Methods.of(FieldConverter.class, "isPresent");
    private static final Method IS_SAME = Methods.of(MarkerArguments.class, "isSame");
    private static final Method IS_TEXT = Methods.of(MarkerArguments.class, "isText");
    private static final Method NEW_ARRAY = Methods.of(MarkerArguments.class, "newArray");
    private static final Method SET_SCALAR = Methods.of(MarkerArguments.class, "setScalar");
    private static final Method SET_TEXT = Methods.of(MarkerArguments.class, "setText");

    /** Past the parameters' positions the variables are locals, and the arguments come as a list. */
    private record Argument(
            FieldConverter converter,
            Variable bits,
            Variable object,
            @Nullable Variable present) {
        boolean isText() {
            return converter.type() instanceof FieldType.Text;
        }

        Value value() {
            Value value = isText() ? new Value.Text(object, bits) : new Value.Scalar(bits);
            return present == null ? value : new Value.Tagged(present, Map.of(Value.Tagged.CONTENT, value));
        }
    }

    private final Parameters parameters;
    private final List<Argument> arguments = new ArrayList<>();
    private final Map<String, Value> values = new LinkedHashMap<>();

    MarkerArguments(String format, List<Field> fields, Parameters parameters, boolean nullable) {
        this.parameters = parameters;
        List<Conversion> conversions = MarkerFormat.parse(format).conversions();
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            FieldType type = conversions.get(i).field().type();
            boolean isParameter = i < ArgumentKinds.MAX_ARGUMENTS;
            Argument argument = new Argument(
                    new FieldConverter(i, name, type, conversions.get(i).letter(), nullable),
                    isParameter ? parameters.bits.get(i) : new Variable(long.class),
                    isParameter ? parameters.objects.get(i) : new Variable(Object.class),
                    fields.get(i).type() instanceof FieldType.Boxed ? new Variable(boolean.class) : null);
            arguments.add(argument);
            values.put(name, argument.value());
        }
    }

    @Override
    public List<Variable> carried() {
        return Value.variablesOf(values);
    }

    @Override
    public List<Variable> probed() {
        return carried();
    }

    @Override
    public Map<String, Value> values(MethodBuilder code) {
        return values;
    }

    @Override
    public void accept(MethodBuilder code) {
        Label done = code.label();
        Label convert = code.label();
        int directKinds = directKinds();
        if (directKinds != ArgumentKinds.LIST) {
            // A test in the generated method has a profile of its own, so the compiler drops conversions that it never
            // needs.
            code.call(IS_SAME, parameters.kinds, directKinds);
            code.jumpIf(false, convert);
            for (Argument argument : arguments) {
                if (argument.isText()) {
                    code.call(IS_TEXT, argument.object());
                    code.jumpIf(false, convert);
                } else if (argument.present() != null) {
                    code.assign(argument.present(), true);
                }
            }
            code.jump(done);
        }
        code.place(convert);
        Variable list = new Variable(Object[].class);
        code.call(ARGUMENT_LIST, parameters.kinds, parameters.objects.get(0), arguments.size());
        code.store(list);
        for (Argument argument : arguments) {
            convert(code, argument, list);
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

    /** The kinds that need no conversion, or {@link ArgumentKinds#LIST} if all do. */
    private int directKinds() {
        int kinds = 0;
        for (int i = 0; i < arguments.size(); i++) {
            int kind = arguments.get(i).converter().directKind();
            if (kind == ArgumentKinds.ABSENT || i == ArgumentKinds.MAX_ARGUMENTS) {
                return ArgumentKinds.LIST;
            }
            kinds |= kind << (i * ArgumentKinds.BITS);
        }
        return kinds;
    }

    private void convert(MethodBuilder code, Argument argument, Variable list) {
        FieldConverter converter = argument.converter();
        // Only a list has so many arguments, and then this operand is ignored.
        Variable object = code.isInScope(argument.object()) ? argument.object() : list;
        if (argument.present() != null) {
            code.call(IS_PRESENT, converter, parameters.kinds, object, list);
            code.store(argument.present());
        }
        if (!argument.isText() || converter.letter() == 'c') {
            code.call(TO_BITS, converter, parameters.kinds, argument.bits(), object, list);
            code.store(argument.bits());
        }
        if (argument.isText()) {
            code.call(TO_TEXT, converter, parameters.kinds, argument.bits(), object, list);
            code.store(argument.object());
        }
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
