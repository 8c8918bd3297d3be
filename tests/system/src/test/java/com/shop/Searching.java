package com.shop;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Requests that compute and allocate. Each argument is a step. Work is measured in CPU time, to suit any load. */
@SuppressWarnings("try") // A span only times its block.
public final class Searching {
    private static final Marker SEARCH = Marker.define("shop:search", "");
    private static final Marker EXPORT = Marker.define("shop:export", "");
    private static final Marker VICTIM = Marker.define("shop:victim", "");
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static volatile Object sink;

    private Searching() {}

    public static void main(String[] steps) throws IOException {
        for (String step : steps) {
            switch (step) {
                case "search" -> {
                    try (Span span = SEARCH.span()) {
                        repeatFor(700, Searching::find);
                    }
                }
                case "export" -> {
                    try (Span span = EXPORT.span()) {
                        repeatFor(700, Searching::fill);
                    }
                    try (Span span = VICTIM.span()) {
                        System.gc();
                    }
                }
                case "park" -> {
                    try (Span span = SEARCH.span()) {
                        for (int i = 0; i < 10; i++) {
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
                        }
                    }
                }
                case "contended" -> {
                    for (int i = 0; i < 3; i++) {
                        startInBackground(600);
                    }
                    try (Span span = VICTIM.span()) {
                        repeatFor(300, Searching::find);
                    }
                }
                case "background" -> startInBackground(120_000);
                case "wrap" -> repeatFor(3000, Searching::find);
                default -> Program.pause(step);
            }
        }
    }

    private static void startInBackground(long cpuMs) {
        Thread thread = new Thread(() -> repeatFor(cpuMs, Searching::find));
        thread.setDaemon(true);
        thread.start();
    }

    /** Its recursion is deeper than the 64 frames that JFR keeps by default. */
    private static void find() {
        sink = "ab".repeat(60).matches("(a|b)*c");
    }

    private static void fill() {
        sink = new long[2000];
    }

    private static void repeatFor(long cpuMs, Runnable work) {
        long endNs = THREADS.getCurrentThreadCpuTime() + TimeUnit.MILLISECONDS.toNanos(cpuMs);
        while (THREADS.getCurrentThreadCpuTime() < endNs) {
            for (int i = 0; i < 50; i++) {
                work.run();
            }
        }
    }
}
