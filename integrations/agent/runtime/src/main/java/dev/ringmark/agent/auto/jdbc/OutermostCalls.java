package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.Advice;

/**
 * Runs advice only for a thread's outermost JDBC call. What happens inside it is a wrapper calling the driver, or the
 * driver's or the pool's own work.
 */
final class OutermostCalls {
    private static final int NOTHING = 0;
    private static final int STATEMENTS = 1;
    private static final int EVERYTHING = 2;

    /** What gives no span now. Holds only the JDK's types, so that no thread of the service keeps the agent's loader. */
    private final ThreadLocal<int[]> silenced = ThreadLocal.withInitial(() -> new int[] {NOTHING});

    /** For statements, and the ends of transactions. */
    Advice only(Advice advice) {
        return guarded(advice, STATEMENTS, EVERYTHING);
    }

    /** For taking a connection. */
    Advice onlyConnecting(Advice advice) {
        return guarded(advice, EVERYTHING, EVERYTHING);
    }

    /** For a method that gives no span, and whose calls give none either. */
    Advice silence() {
        return guarded(call -> null, EVERYTHING, EVERYTHING);
    }

    /** The same, except for the wait of a proxy that takes its connection on first use. */
    Advice silenceStatements() {
        return guarded(call -> null, STATEMENTS, STATEMENTS);
    }

    private Advice guarded(Advice advice, int skippedFrom, int silencedInside) {
        return call -> {
            int[] level = silenced.get();
            int outer = level[0];
            if (outer >= skippedFrom) {
                return null;
            }
            Advice.Exit exit = advice.enter(call);
            Advice.Exit leaving = (value, number, thrown) -> {
                level[0] = outer;
                if (exit != null) {
                    exit.exit(value, number, thrown);
                }
            };
            level[0] = silencedInside;
            return leaving;
        };
    }
}
