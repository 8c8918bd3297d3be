package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A service that runs until it is told to end, and marks only what it is told to; see {@link Puppeteer}. */
final class Puppet {
    static final String ORDER_SUFFIX = ".order";
    static final String REPLY_SUFFIX = ".reply";

    private static final long MAX_IDLE_NS = TimeUnit.MINUTES.toNanos(10);

    private static final Marker ORDER = Marker.define("shop:order", "n %ld");
    private static final Marker QUERY = Marker.define("db:query", "n %ld");

    record Checkout(long n, StringBuilder cart) {}

    private static final Tracepoint<Checkout> CHECKOUT = Tracepoint.define("shop:checkout", Checkout.class);

    private Puppet() {}

    /** Takes its orders through files, which reach it in any process-id namespace. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path order = Path.of(arguments[0] + ORDER_SUFFIX);
        for (long busyNs = System.nanoTime(); System.nanoTime() - busyNs < MAX_IDLE_NS; Thread.sleep(2)) {
            if (Files.exists(order)) {
                String[] words = Files.readString(order).split(" ", 3);
                if (words[0].equals("exit")) {
                    return;
                }
                obey(words);
                Files.writeString(Path.of(arguments[0] + REPLY_SUFFIX), enabled());
                Files.delete(order);
                busyNs = System.nanoTime();
            }
        }
    }

    @SuppressWarnings("try") // The span only times the block.
    private static void obey(String[] words) throws InterruptedException {
        switch (words[0]) {
            case "mark" -> {
                for (long n = Long.parseLong(words[1]); n < Long.parseLong(words[2]); n++) {
                    ORDER.mark(n);
                }
            }
            case "each" -> {
                ORDER.mark(Long.parseLong(words[1]));
                QUERY.mark(Long.parseLong(words[1]));
            }
            case "span" -> {
                try (Span span = QUERY.span(Long.parseLong(words[1]))) {
                    Thread.sleep(Long.parseLong(words[1]));
                }
            }
            case "define" -> Marker.define(words[1], words[2]).enabled();
            default -> {}
        }
    }

    private static String enabled() {
        return (ORDER.enabled() ? "order " : "")
                + (QUERY.enabled() ? "query " : "")
                + (CHECKOUT.enabled() ? "checkout" : "");
    }
}
