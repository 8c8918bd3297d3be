package dev.ringmark.recorder.registry;

import dev.ringmark.Attachment;
import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.recorder.host.GuardedCallback;
import dev.ringmark.recorder.host.StderrMessages;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicInteger;

/** The callbacks that emit the service's current state. They run with none of Ringmark's locks held. */
public final class StateDumps {
    private final StderrMessages messages;
    private final Set<Registered> callbacks = new CopyOnWriteArraySet<>();

    /** Not a record, since it needs identity equality. */
    private static final class Registered {
        final GuardedCallback callback;
        final AtomicInteger requests = new AtomicInteger();

        Registered(GuardedCallback callback) {
            this.callback = callback;
        }
    }

    public StateDumps(StderrMessages messages) {
        this.messages = messages;
    }

    /** Adds the callback before it checks the registry, so that a recording that starts meanwhile cannot miss it. */
    public Attachment add(Runnable dump, Registry registry) {
        Registered registered = new Registered(new GuardedCallback(unused -> dump.run(), "a state dump", messages));
        callbacks.add(registered);
        if (registry.isRecording()) {
            registered.callback.call(this);
        }
        return registered.callback.attachment(() -> callbacks.remove(registered));
    }

    public void runAll() {
        for (Registered registered : callbacks) {
            registered.callback.call(this);
        }
    }

    /**
     * Runs the callbacks on a new thread, since they may block. One that is still busy with an earlier request is
     * skipped, and runs once more when it is done, so no callback ever occupies more than one thread.
     */
    public void runAllSoon(Runnable afterwards) {
        if (callbacks.isEmpty()) {
            afterwards.run();
            return;
        }
        Runnable work = () -> {
            callbacks.forEach(this::serve);
            afterwards.run();
        };
        BackgroundThreads.create("ringmark-state-dump", work).start();
    }

    public boolean hasAny() {
        return !callbacks.isEmpty();
    }

    private void serve(Registered registered) {
        if (registered.requests.getAndIncrement() > 0) {
            return;
        }
        for (int served = 1; served > 0; served = registered.requests.addAndGet(-served)) {
            try {
                registered.callback.call(this);
            } catch (VirtualMachineError e) {
                messages.addOnce("a state dump is incomplete: " + e);
            }
        }
    }
}
