package com.shop;

/** A method to probe. The agent leaves Ringmark's own packages alone. */
public final class Nap {
    private Nap() {}

    public static void take(Runnable sleep) {
        sleep.run();
    }
}
