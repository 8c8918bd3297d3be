package dev.ringmark.recorder;

import dev.ringmark.Attachment;
import dev.ringmark.consumer.BackgroundThreads;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;

/** The callbacks that emit the service's present state. They run with none of Ringmark's locks held. */
final class StateDumps {
    private final Reports reports;
    private final Set<Registered> callbacks = new CopyOnWriteArraySet<>();
    private final AtomicInteger requests = new AtomicInteger();

    /** Equal only to itself. */
    private static final class Registered {
        final Callback callback;

        Registered(Callback callback) {
            this.callback = callback;
        }
    }

    StateDumps(Reports reports) {
        this.reports = reports;
    }

    /** Asks the registry only once the callback is listed, so that a recording that starts meanwhile cannot miss it. */
    Attachment add(Runnable dump, Registry registry) {
        Registered registered = new Registered(new Callback(unused -> dump.run(), "a state dump", reports));
        callbacks.add(registered);
        if (registry.isRecording()) {
            registered.callback.call(this);
        }
        return registered.callback.attachment(() -> callbacks.remove(registered));
    }

    void runAll() {
        for (Registered registered : callbacks) {
            registered.callback.call(this);
        }
    }

    /** Runs them on a thread of their own, which they may hold up. Requests that come meanwhile share one more run. */
    void runAllSoon() {
        if (callbacks.isEmpty() || requests.getAndIncrement() > 0) {
            return;
        }
        try {
            BackgroundThreads.create("ringmark-state-dump", this::serveRequests).start();
        } catch (OutOfMemoryError noThread) {
            requests.set(0);
            throw noThread;
        }
    }

    private void serveRequests() {
        for (int served = requests.get(); served > 0; served = requests.addAndGet(-served)) {
            try {
                runAll();
            } catch (VirtualMachineError e) {
                reports.addOnce("a state dump is incomplete: " + e);
            }
        }
    }
}
