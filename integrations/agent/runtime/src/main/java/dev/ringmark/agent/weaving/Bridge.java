package dev.ringmark.agent.weaving;

import java.lang.invoke.MethodHandle;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The class that probed code calls. The build moves it to {@code java.lang}, which every class loader and module can
 * see. It stays for the life of the JVM and serves every later agent, so it refers only to JDK types and has no nested
 * class. Before a thread is marked as busy, it calls only methods that {@link ProbeExclusions} excludes from probing.
 */
public final class Bridge {
    /** A reentrancy guard: whether the thread is in Ringmark's code, or is one of Ringmark's threads. */
    private static final ThreadLocal<boolean @Nullable []> BUSY = new ThreadLocal<>();

    /** By id. No id is used twice, since a call that began under one recording may end under another. */
    private static volatile @Nullable Bridge[] probes = new Bridge[256];

    private static volatile int probesInJdk;
    private static int nextId;

    private final MethodHandle begin;
    private final BiConsumer<Object, Throwable> fail;
    private final boolean isInJdk;
    private long failures;

    private Bridge(MethodHandle begin, BiConsumer<Object, Throwable> fail, boolean isInJdk) {
        this.begin = begin;
        this.fail = fail;
        this.isInJdk = isInJdk;
    }

    /**
     * Returns the probe's id.
     *
     * @param begin takes the values of {@code enter}, and returns the call: an {@link AutoCloseable} or, for {@link
     *     #exitWith}, an {@link ObjLongConsumer}
     * @param fail ends such a call with an exception
     */
    public static synchronized int add(MethodHandle begin, BiConsumer<Object, Throwable> fail, boolean isInJdk) {
        @Nullable Bridge[] table = probes;
        if (nextId == table.length) {
            table = new Bridge[2 * nextId];
            System.arraycopy(probes, 0, table, 0, nextId);
        }
        table[nextId] = new Bridge(begin, fail, isInJdk);
        probesInJdk += isInJdk ? 1 : 0;
        probes = table;
        return nextId++;
    }

    public static synchronized void remove(int id) {
        Bridge probe = probes[id];
        probes[id] = null;
        probesInJdk -= probe != null && probe.isInJdk ? 1 : 0;
    }

    /** How often the probe has failed since the last time that this was asked. */
    public static long takeFailures(int id) {
        Bridge probe = probes[id];
        if (probe == null) {
            return 0;
        }
        synchronized (probe) {
            long failures = probe.failures;
            probe.failures = 0;
            return failures;
        }
    }

    /** Suppresses probes on this thread while {@code busy}, and returns the previous value. */
    public static boolean setBusy(boolean busy) {
        boolean[] flag = flag();
        boolean before = flag[0];
        flag[0] = busy;
        return before;
    }

    public static @Nullable Object enter(int id) {
        return enter(0, 0, 0, 0, null, null, null, null, id);
    }

    public static @Nullable Object enter(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h,
            int id) {
        Bridge probe = probes[id];
        if (probe == null) {
            return null;
        }
        try {
            boolean[] busy = flag();
            if (!busy[0]) {
                busy[0] = true;
                try {
                    return (Object) probe.begin.invokeExact(a, b, c, d, e, f, g, h);
                } finally {
                    busy[0] = false;
                }
            }
        } catch (Throwable noStackOrHeap) {
            // Counted inline, here and below: there may be no stack left for a call.
            synchronized (probe) {
                probe.failures++;
            }
        }
        return null;
    }

    public static void exit(@Nullable Object call, int id) {
        Bridge probe = probes[id];
        if (call == null || probe == null) {
            return;
        }
        try {
            // Closing runs only Ringmark's and the JDK's code, so it needs no guard unless the JDK is probed.
            if (probesInJdk == 0) {
                ((AutoCloseable) call).close();
                return;
            }
            boolean[] busy = flag();
            busy[0] = true;
            try {
                ((AutoCloseable) call).close();
            } finally {
                busy[0] = false;
            }
        } catch (Throwable noStackOrHeap) {
            synchronized (probe) {
                probe.failures++;
            }
        }
    }

    /** Ends a call with its result, which is in {@code bits} or {@code object}. */
    public static void exitWith(long bits, @Nullable Object object, @Nullable Object call, int id) {
        end(bits, object, null, call, id);
    }

    public static void fail(Throwable thrown, @Nullable Object call, int id) {
        end(0, null, thrown, call, id);
    }

    @SuppressWarnings("unchecked") // The casts follow the contract of add.
    private static void end(
            long bits, @Nullable Object object, @Nullable Throwable thrown, @Nullable Object call, int id) {
        Bridge probe = probes[id];
        if (call == null || probe == null) {
            return;
        }
        try {
            boolean[] busy = flag();
            busy[0] = true;
            try {
                if (thrown == null) {
                    ((ObjLongConsumer<@Nullable Object>) call).accept(object, bits);
                } else {
                    probe.fail.accept(call, thrown);
                }
            } finally {
                busy[0] = false;
            }
        } catch (Throwable noStackOrHeap) {
            synchronized (probe) {
                probe.failures++;
            }
        }
    }

    private static boolean[] flag() {
        boolean[] flag = BUSY.get();
        return flag != null ? flag : newFlag();
    }

    private static boolean[] newFlag() {
        // Set first, since String may be probed.
        boolean[] flag = {true};
        BUSY.set(flag);
        boolean isOurs = false;
        try {
            String thread = Thread.currentThread().getName();
            isOurs = thread.startsWith("ringmark-") || thread.startsWith("JFR ") || thread.equals("Attach Listener");
            // Virtual threads' scheduler must never wait for a lock that an unmounted virtual thread is to get.
            isOurs |= Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread")
                    || thread.startsWith("VirtualThread-un");
        } finally {
            flag[0] = isOurs;
        }
        return flag;
    }
}
