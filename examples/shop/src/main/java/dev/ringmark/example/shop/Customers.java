package dev.ringmark.example.shop;

import dev.ringmark.TraceId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Searches and buys as fast as the shop answers, for a while.
 *
 * <p>Usage: {@code Customers ADDRESS SECONDS}
 */
public final class Customers {
    private static final int CUSTOMERS = 4;
    private static final int TIMEOUT_MS = 10_000;

    private Customers() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        URI shop = URI.create(args[0]);
        long endNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(args[1]));
        List<Callable<Integer>> visits = new ArrayList<>();
        for (int i = 0; i < CUSTOMERS; i++) {
            Random choices = new Random(i);
            visits.add(() -> visit(shop, choices, endNs));
        }
        ExecutorService customers = Executors.newFixedThreadPool(CUSTOMERS);
        try {
            int requests = 0;
            for (Future<Integer> visit : customers.invokeAll(visits)) {
                requests += visit.get();
            }
            System.err.println("customers made " + requests + " requests");
        } finally {
            customers.shutdown();
        }
    }

    private static int visit(URI shop, Random choices, long endNs) throws IOException {
        int requests = 0;
        do {
            send(
                    "GET",
                    shop.resolve(
                            "/search?q=" + pick(Products.MATERIALS, choices) + "+" + pick(Products.THINGS, choices)));
            send(
                    "POST",
                    shop.resolve("/checkout?product=" + choices.nextInt(Products.COUNT) + "&qty="
                            + (1 + choices.nextInt(5))));
            requests += 2;
        } while (System.nanoTime() - endNs < 0);
        return requests;
    }

    private static String pick(List<String> words, Random choices) {
        return words.get(choices.nextInt(words.size()));
    }

    private static void send(String method, URI address) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setRequestMethod(method);
        connection.setRequestProperty("traceparent", "00-" + TraceId.random() + "-0000000000000001-01");
        boolean soldOut = connection.getResponseCode() == HttpURLConnection.HTTP_CONFLICT;
        // Reading to the end lets the connection be used again.
        try (InputStream body = soldOut ? connection.getErrorStream() : connection.getInputStream()) {
            body.transferTo(OutputStream.nullOutputStream());
        }
    }
}
