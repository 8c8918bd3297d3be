package dev.ringmark.daemon.record;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Catches signals. {@code sun.misc.Signal} is the only way to, and it is used by reflection since javac warns about it.
 */
public final class Signals {
    private Signals() {}

    /** From now on Ctrl-C, SIGTERM and SIGHUP do not end this process. The result says whether one has come. */
    public static BooleanSupplier catchStop(Consumer<String> problems) {
        AtomicBoolean caught = new AtomicBoolean();
        handle(List.of("INT", "TERM", "HUP"), signal -> caught.set(true), problems);
        return caught::get;
    }

    /**
     * Replaces what these signals do, for the rest of the process's life.
     *
     * @param names without SIG, as in {@code TERM}
     * @param handler given the name, on a thread of its own
     */
    public static void handle(List<String> names, Consumer<String> handler, Consumer<String> problems) {
        try {
            for (String name : names) {
                handle(name, () -> handler.accept(name));
            }
        } catch (ReflectiveOperationException e) {
            problems.accept("this JVM cannot catch signals: " + e);
        }
    }

    private static void handle(String name, Runnable action) throws ReflectiveOperationException {
        Class<?> signalType = Class.forName("sun.misc.Signal");
        Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
        MethodHandle run = MethodHandles.publicLookup()
                .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                .bindTo(action);
        Object handler =
                MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(run, 0, signalType));
        try {
            signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(null, signalType.getConstructor(String.class).newInstance(name), handler);
        } catch (InvocationTargetException unknownOnThisSystem) {
            // A signal that this system lacks cannot be sent either.
        }
    }
}
