package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.Advice;

/**
 * Runs advice only for a thread's outermost JDBC call. What happens inside it is a wrapper calling the driver, or the
 * driver's or the pool's own work.
 */
final class OutermostCalls {
    /** Holds only the JDK's types, so that no thread of the service keeps the agent's loader. */
    private final ThreadLocal<boolean[]> isInCall = ThreadLocal.withInitial(() -> new boolean[1]);

    Advice only(Advice advice) {
        return call -> {
            boolean[] flag = isInCall.get();
            if (flag[0]) {
                return null;
            }
            Advice.Exit exit = advice.enter(call);
            Advice.Exit leaving = (value, number, thrown) -> {
                flag[0] = false;
                if (exit != null) {
                    exit.exit(value, number, thrown);
                }
            };
            flag[0] = true;
            return leaving;
        };
    }

    /** For a method that gives no span, and whose calls give none either. */
    Advice silence() {
        return only(call -> null);
    }
}
