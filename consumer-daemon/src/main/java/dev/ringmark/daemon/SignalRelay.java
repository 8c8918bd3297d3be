package dev.ringmark.daemon;

import dev.ringmark.rundir.Platform;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes signals on to a launched program instead of letting them end this process, which must outlive the program to
 * finish its trace. {@code sun.misc.Signal} is the only way to catch them, and javac warns about any direct use of it.
 */
final class SignalRelay {
    /** The JVM keeps QUIT and USR2 for itself. */
    private static final List<String> SIGNALS = List.of("INT", "TERM", "HUP", "USR1");

    private final Consumer<String> problems;
    private final List<String> early = new ArrayList<>();
    private @Nullable Process program;

    private SignalRelay(Consumer<String> problems) {
        this.problems = problems;
    }

    /** Signals that arrive before {@link #relayTo} are kept for it. */
    static SignalRelay install(Consumer<String> problems) {
        SignalRelay relay = new SignalRelay(problems);
        try {
            for (String signal : SIGNALS) {
                relay.handle(signal);
            }
        } catch (ReflectiveOperationException e) {
            problems.accept("this JVM cannot pass signals on to the program: " + e);
        }
        return relay;
    }

    synchronized void relayTo(Process started) {
        program = started;
        early.forEach(this::relay);
    }

    private void handle(String signal) throws ReflectiveOperationException {
        Class<?> signalType = Class.forName("sun.misc.Signal");
        Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
        MethodHandle relay = MethodHandles.lookup()
                .bind(this, "relay", MethodType.methodType(void.class, String.class))
                .bindTo(signal);
        Object handler =
                MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(relay, 0, signalType));
        try {
            signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(null, signalType.getConstructor(String.class).newInstance(signal), handler);
        } catch (InvocationTargetException unknownOnThisSystem) {
            // Then nobody can send it either.
        }
    }

    private synchronized void relay(String signal) {
        if (program == null) {
            early.add(signal);
        } else if (signal.equals("TERM")) {
            // Through the handle, because Process.destroy also closes the program's pipes.
            program.toHandle().destroy();
        } else if (program.isAlive() && !(signal.equals("INT") && Platform.leadsForegroundJob())) {
            // Not Ctrl-C, which the terminal sends to the program too: a second one often means "quit at once".
            try {
                // The shell's own kill: slim images have no program of that name.
                new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + program.pid())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException e) {
                problems.accept("cannot pass SIG" + signal + " on to the program: " + e.getMessage());
            }
        }
    }
}
