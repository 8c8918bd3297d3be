package com.shop;

/** Overflows its stack in methods that are to be probed. */
public final class Recursion {
    private Recursion() {}

    public static void main(String[] args) {
        int overflows = 0;
        for (Runnable dive : new Runnable[] {Recursion::sink, () -> descend(0)}) {
            try {
                dive.run();
            } catch (StackOverflowError expected) {
                overflows++;
            }
        }
        System.out.println("overflows=" + overflows);
    }

    static int descend(long depth) {
        return depth < 0 ? 0 : 1 + descend(depth + 1);
    }

    static void sink() {
        if (System.nanoTime() != 0) {
            sink();
        }
    }
}
