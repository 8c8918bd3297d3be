package dev.ringmark.system;

import dev.ringmark.Marker;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A definition and one call of it, which a test hands to a program in a file.
 *
 * @param boxed whether numbers are passed as objects, though an overload would take them as primitives
 */
record Call(String name, String format, List<Object> arguments, boolean boxed) implements Serializable {
    private static final int MAX_OVERLOADED = 4;

    static void save(List<Call> calls, Path file) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
            out.writeObject(calls.toArray(new Call[0]));
        }
    }

    /** Makes the calls in the file that its argument names. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(Path.of(args[0])))) {
            for (Call call : (Call[]) in.readObject()) {
                call.make();
            }
        }
    }

    private void make() throws ReflectiveOperationException {
        Marker marker = Marker.define(name, format);
        Object[] all = arguments.toArray();
        if (all.length > MAX_OVERLOADED) {
            marker.mark(all[0], all[1], all[2], all[3], all[4], Arrays.copyOfRange(all, 5, all.length));
        } else {
            Class<?>[] types = arguments.stream().map(this::parameterFor).toArray(Class<?>[]::new);
            Marker.class.getMethod("mark", types).invoke(marker, all);
        }
    }

    private Class<?> parameterFor(Object argument) {
        if (boxed || argument == null || argument instanceof String) {
            return Object.class;
        } else if (argument instanceof Boolean) {
            return boolean.class;
        } else if (argument instanceof Character) {
            return char.class;
        }
        return argument instanceof Double || argument instanceof Float ? double.class : long.class;
    }
}
