public final class Handoffs {
    public static void main(String[] args) throws Exception {
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
        if (hasVirtualThreads) {
            VirtualThreadCases.startBackground();
        }
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Rounds.run(() -> {
            PoolCases.run();
            FutureCases.run();
            if (hasVirtualThreads) {
                VirtualThreadCases.run();
            }
            // So that the spans of the requests before it have ended.
            RequestSteps.request("last", () -> {});
            return RequestSteps.take();
        });
    }
}
