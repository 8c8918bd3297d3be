package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.PackageOpener;
import java.lang.reflect.Field;

/**
 * Takes the agent's objects out of other threads' thread-locals. Such a value keeps its own key alive through its class
 * loader, so the thread would keep the whole agent for life.
 */
final class ThreadLocalValues {
    private ThreadLocalValues() {}

    /** Stores null in place of the value. That leaves the table's structure alone, which only its thread may change. */
    @SuppressWarnings("ReferenceEquality")
    static void clear(PackageOpener access, Thread thread, Object value) {
        try {
            Object map = field(access, Thread.class, "threadLocals").get(thread);
            if (map == null) {
                return;
            }
            Object[] table = (Object[]) field(access, map.getClass(), "table").get(map);
            Field valueOfEntry = field(access, table.getClass().getComponentType(), "value");
            for (Object entry : table) {
                if (entry != null && valueOfEntry.get(entry) == value) {
                    valueOfEntry.set(entry, null);
                }
            }
        } catch (ReflectiveOperationException otherJdk) {
            // The agent's classes then stay until that thread ends.
        }
    }

    private static Field field(PackageOpener access, Class<?> owner, String name) throws NoSuchFieldException {
        return access.open(owner.getDeclaredField(name));
    }
}
