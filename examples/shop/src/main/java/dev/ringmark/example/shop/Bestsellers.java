package dev.ringmark.example.shop;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A probe on {@link Checkout#SOLD}: it learns of each sale, and the checkout knows nothing of it. */
final class Bestsellers {
    private static final int SHOWN = 5;

    private final Map<Product, Long> sold = new ConcurrentHashMap<>();

    void count(Checkout.Sold sale) {
        sold.merge(sale.cart().product(), (long) sale.cart().quantity(), Long::sum);
    }

    List<String> top() {
        return sold.entrySet().stream()
                .sorted(Map.Entry.<Product, Long>comparingByValue().reversed())
                .limit(SHOWN)
                .map(entry -> entry.getValue() + " " + entry.getKey().name())
                .toList();
    }
}
