package dev.ringmark.example.shop;

import dev.ringmark.Marker;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;

/** Takes orders from stock, and chains their receipts so that none can be altered later. */
final class Checkout {
    private static final Marker ORDER = Marker.define("shop:order", "id %d product %s qty #4d%d total %.2f");
    private static final Marker SOLD_OUT = Marker.define("shop:sold_out", "product %s wanted #4d%d stock_value %d");

    private static final int FULL_STOCK = 20;
    private static final int BULK_QUANTITY = 4;
    private static final int BULK_PERCENT = 90;

    private final Products products;
    private final int[] stock = new int[Products.COUNT];
    private final MessageDigest sha256;
    private byte[] lastSeal = {};
    private long orders;

    Checkout(Products products) {
        this.products = products;
        Arrays.fill(stock, FULL_STOCK);
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    /** The receipt, or nothing if the product is sold out. It is then restocked for the next customer. */
    synchronized Optional<String> buy(int productId, int quantity) {
        Product product = products.get(productId);
        if (quantity < 1) {
            throw new IllegalArgumentException("the quantity must be at least 1");
        }
        if (stock[productId] < quantity) {
            // Adding up the stock is too slow to do for nobody.
            if (SOLD_OUT.enabled()) {
                SOLD_OUT.mark(product.name(), quantity, stockValueCents());
            }
            stock[productId] = FULL_STOCK;
            return Optional.empty();
        }
        stock[productId] -= quantity;
        long totalCents =
                (long) product.priceCents() * quantity * (quantity >= BULK_QUANTITY ? BULK_PERCENT : 100) / 100;
        ORDER.mark(++orders, product.name(), quantity, totalCents / 100.0);
        return Optional.of(
                seal("order " + orders + ": " + quantity + " " + product.name() + ", " + totalCents + " cents"));
    }

    private long stockValueCents() {
        long cents = 0;
        for (int id = 0; id < stock.length; id++) {
            cents += (long) stock[id] * products.get(id).priceCents();
        }
        return cents;
    }

    private String seal(String receipt) {
        sha256.update(lastSeal);
        lastSeal = sha256.digest(receipt.getBytes(StandardCharsets.UTF_8));
        return receipt + "\nseal " + HexFormat.of().formatHex(lastSeal);
    }
}
