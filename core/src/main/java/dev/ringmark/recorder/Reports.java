package dev.ringmark.recorder;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Messages for standard error. Adding one never blocks; a thread that holds no lock and is not in a {@code mark} prints
 * them later, because the service may have redirected the stream into code of its own.
 */
final class Reports {
    private final Queue<String> waiting = new ConcurrentLinkedQueue<>();

    void add(String message) {
        waiting.add(message);
    }

    void print() {
        for (String message = waiting.poll(); message != null; message = waiting.poll()) {
            StringBuilder line = new StringBuilder("ringmark: ");
            for (int i = 0; i < message.length(); i++) {
                line.append(Character.isISOControl(message.charAt(i)) ? '?' : message.charAt(i));
            }
            try {
                System.err.println(line);
            } catch (RuntimeException redirectedStreamFailed) {
                // There is nowhere else to say it.
            }
        }
    }
}
