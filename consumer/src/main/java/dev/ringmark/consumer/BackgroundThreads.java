package dev.ringmark.consumer;

/** Makes threads that never keep a service running, and hold on to nothing of the thread that started them. */
public final class BackgroundThreads {
    private BackgroundThreads() {}

    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }
}
