package dev.ringmark.agent.jvm;

import jdk.jfr.consumer.RecordedThread;

/** Names the threads of JFR's events. */
final class ThreadNames {
    private ThreadNames() {}

    static String of(RecordedThread thread) {
        String name = thread.getJavaName();
        return name == null ? String.valueOf(thread.getOSName()) : name;
    }

    static boolean isOfService(String name) {
        return !name.startsWith("ringmark-") && !name.startsWith("JFR ");
    }
}
