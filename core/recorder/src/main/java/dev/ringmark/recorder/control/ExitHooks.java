package dev.ringmark.recorder.control;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.recorder.host.LastShutdownHook;
import dev.ringmark.recorder.host.StderrMessages;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** This instance's shutdown hooks, and whether the JVM has begun to exit. Guarded by {@link RecordingControl}. */
final class ExitHooks {
    private static final int FINISH_SECONDS = 20;

    private final StderrMessages messages;
    private @Nullable Thread leavingHook;
    private @Nullable LastShutdownHook finishingHook;
    private boolean exiting;

    ExitHooks(StderrMessages messages) {
        this.messages = messages;
    }

    boolean isExiting() {
        return exiting;
    }

    void noteExit() {
        exiting = true;
        messages.noteExit();
    }

    /** Adds the hook that deregisters from the run directory, unless it exists. It runs in no particular order. */
    void addLeavingHook(Runnable leave) {
        try {
            if (leavingHook == null && !exiting) {
                Thread hook = BackgroundThreads.create(LastShutdownHook.NAME, leave);
                Runtime.getRuntime().addShutdownHook(hook);
                leavingHook = hook;
            }
        } catch (IllegalStateException shuttingDown) {
            noteExit();
        }
    }

    boolean hasFinishingHook() {
        return finishingHook != null;
    }

    /** Adds the hook that finishes recordings, unless it exists. It runs after the service's own hooks. */
    void addFinishingHook(BooleanSupplier hasWork, Runnable finish) {
        if (finishingHook == null && !exiting) {
            finishingHook = LastShutdownHook.register(hasWork, finish);
            if (finishingHook == null) {
                noteExit();
            }
        }
    }

    void removeFinishingHook() {
        if (finishingHook != null) {
            finishingHook.unregister();
            finishingHook = null;
        }
    }

    void removeAll() {
        removeFinishingHook();
        try {
            if (leavingHook != null) {
                Runtime.getRuntime().removeShutdownHook(leavingHook);
            }
        } catch (IllegalStateException shuttingDown) {
            // Too late to remove it, but it will find nothing to do.
        }
    }

    /** Runs it on a daemon thread with a timeout, so that a hung disk cannot block the exit. Needs no lock. */
    void runWithTimeLimit(Runnable finish) {
        Thread finisher = BackgroundThreads.create(LastShutdownHook.NAME, finish);
        try {
            finisher.start();
            finisher.join(TimeUnit.SECONDS.toMillis(FINISH_SECONDS));
        } catch (OutOfMemoryError noThread) {
            finish.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (finisher.isAlive()) {
            messages.add("the trace was not finished within " + FINISH_SECONDS
                    + " s; its rings stay for 'ringmark recover'");
        }
    }
}
