package dev.ringmark.daemon;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.ringmark.consumer.BackgroundThreads;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Waits until one of some directories may have changed. The kernel's file notifications only shorten the wait, so
 * correctness does not depend on them. It lives as long as the process.
 */
final class ChangeWaiter {
    /** The longest that a change goes unnoticed on a volume that sends no notifications. */
    private static final long NOTIFIED_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long POLLING_NS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A second change may not alter the modification time, and a service takes a tick to act on a request. */
    private static final int POLLS_AFTER_CHANGE = 8;

    private @Nullable WatchService notifications;
    private int pollsLeft;

    ChangeWaiter(List<Path> directories) {
        try {
            WatchService service = FileSystems.getDefault().newWatchService();
            for (Path directory : directories) {
                directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            }
            notifications = service;
        } catch (IOException noneLeftForThisUser) {
            notifications = null;
        }
    }

    /** Whether a change was notified within the last few pauses. */
    boolean isRecent() {
        return pollsLeft > 0;
    }

    void await() {
        if (notifications == null) {
            BackgroundThreads.pause(POLLING_NS);
            return;
        }
        try {
            WatchKey key = notifications.poll(pollsLeft > 0 ? POLLING_NS : NOTIFIED_NS, TimeUnit.NANOSECONDS);
            pollsLeft = key != null ? POLLS_AFTER_CHANGE : Math.max(0, pollsLeft - 1);
            if (key != null) {
                key.pollEvents();
                if (!key.reset()) {
                    notifications = null;
                }
            }
        } catch (InterruptedException e) {
            // Harmless: it only shortens the pause.
        }
    }
}
