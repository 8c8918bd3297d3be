package dev.ringmark.example.bookshop;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks the shop on the loopback address for some seconds, and fails if an answer is wrong. */
public final class Customers {
    private static final int CUSTOMERS = 3;
    private static final int VISITS_PER_SEARCH = 1000;
    private static final int VISITS_PER_ORDER = 5;
    private static final long THINKING_MS = 4;

    private Customers() {}

    /** Takes the port and the seconds. */
    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        int port = Integer.parseInt(arguments[0]);
        long endNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[1]));
        AtomicInteger visits = new AtomicInteger();
        Callable<Integer> customer = () -> {
            while (System.nanoTime() - endNs < 0) {
                visit(port, visits.incrementAndGet());
                Thread.sleep(THINKING_MS);
            }
            return 0;
        };
        ExecutorService threads = Executors.newFixedThreadPool(CUSTOMERS);
        try {
            for (Future<Integer> done : threads.invokeAll(Collections.nCopies(CUSTOMERS, customer))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
        System.out.println("bookshop: answered " + visits + " requests");
    }

    private static void visit(int port, int visit) throws IOException {
        String page = visit % VISITS_PER_SEARCH == 0 ? "search" : visit % VISITS_PER_ORDER == 0 ? "order" : "book";
        int book = 1 + visit % (Catalog.BOOKS - 1);
        HttpURLConnection connection =
                (HttpURLConnection) URI.create("http://127.0.0.1:" + port + "/" + page + "?n=" + book)
                        .toURL()
                        .openConnection(Proxy.NO_PROXY);
        try (InputStream body = connection.getInputStream()) {
            String answer = new String(body.readAllBytes(), StandardCharsets.UTF_8).strip();
            if (!answer.matches(page.equals("search") ? "\\d+" : ".*Volume " + book)) {
                throw new IOException("/" + page + "?n=" + book + " answered: " + answer);
            }
        }
    }
}
