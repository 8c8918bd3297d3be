package dev.ringmark.example.shop;

import static dev.ringmark.Attribute.description;
import static dev.ringmark.Attribute.threshold;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** What the shop sells. */
final class Products {
    static final List<String> STYLES = List.of("plain", "carved", "folding", "rustic", "tall", "round", "painted");
    static final List<String> MATERIALS = List.of("oak", "pine", "steel", "glass", "walnut", "bamboo", "marble");
    static final List<String> THINGS = List.of("chair", "table", "lamp", "shelf", "bench", "desk", "stool", "bed");
    static final int COUNT = STYLES.size() * MATERIALS.size() * THINGS.size();

    private static final Marker SEARCH = Marker.define("shop:search", "query %s hits #4d%d");
    private static final Marker SLOW_SCAN = Marker.define(
            "shop:slow_scan",
            "query %s",
            description("A pass over all products that took unusually long"),
            threshold(Duration.ofMillis(1)));
    private static final Marker HIT = Marker.define("shop:hit", "product #4d%d cents #4d%d", Level.DEBUG);
    private static final int PAGE_SIZE = 10;

    private final List<Product> all = new ArrayList<>();

    Products() {
        Random prices = new Random(1);
        for (String style : STYLES) {
            for (String material : MATERIALS) {
                for (String thing : THINGS) {
                    all.add(new Product(
                            all.size(), style + " " + material + " " + thing, 500 + prices.nextInt(50_000)));
                }
            }
        }
    }

    Product get(int id) {
        if (id < 0 || id >= all.size()) {
            throw new IllegalArgumentException("there is no product " + id);
        }
        return all.get(id);
    }

    /** The cheapest products whose names have all the words. */
    List<Product> search(String query) {
        List<Product> hits = SLOW_SCAN.span(query).call(() -> scan(query));
        for (Product hit : hits) {
            HIT.mark(hit.id(), hit.priceCents());
        }
        SEARCH.mark(query, hits.size());
        return hits.subList(0, Math.min(hits.size(), PAGE_SIZE));
    }

    private List<Product> scan(String query) {
        String[] words = query.toLowerCase(Locale.ROOT).split(" ", -1);
        return all.stream()
                .filter(product -> Arrays.stream(words).allMatch(product.name()::contains))
                .sorted(Comparator.comparingInt(Product::priceCents))
                .toList();
    }
}
