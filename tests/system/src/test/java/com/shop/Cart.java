package com.shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;

/** Code to probe, with the shapes that are hard to weave. It is outside Ringmark's packages, which the agent leaves alone. */
public class Cart extends Holder {
    /** Of the service's methods that a probe must never call. */
    static int forbiddenCalls;

    @Retention(RetentionPolicy.CLASS)
    @interface Timed {}

    enum Tier {
        GOLD {
            @Override
            public String toString() {
                return "called " + forbiddenCalls++;
            }
        }
    }

    static final class SoldOut extends RuntimeException {
        private static final long serialVersionUID = 1;

        SoldOut(String sku) {
            super("no " + sku);
        }

        @Override
        public String getMessage() {
            return "called " + forbiddenCalls++;
        }
    }

    record Customer(String name, int age) {
        @Override
        public String toString() {
            return "called " + forbiddenCalls++;
        }
    }

    private final Customer customer;

    Cart(Customer customer) {
        super(customer == null ? new StringBuilder("none").length() : 0);
        this.customer = customer;
    }

    long add(String sku, int qty) {
        for (int left = qty; left > 0; left--) {
            total += priceOf(sku);
        }
        return total;
    }

    long add(String sku) {
        return add(sku, 1);
    }

    @Timed
    synchronized double checkout(Tier tier, BigDecimal tip) {
        try {
            return add("gift", 1) + tip.doubleValue();
        } finally {
            total = 0;
        }
    }

    static int priceOf(String sku) {
        if (sku.equals("gone")) {
            throw new SoldOut(sku);
        }
        return sku.length();
    }

    static Object wide(boolean z, byte b, char c, short s, float f, double d, long j, int[] array, Object object) {
        return object;
    }

    /** Returns what it computed, which probes must not change. */
    static String shop() {
        Cart cart = new Cart(new Customer("Ada", 36));
        StringBuilder results = new StringBuilder().append(cart.add("tea", 2));
        try {
            cart.add("gone");
        } catch (SoldOut e) {
            results.append(" sold out");
        }
        results.append(' ').append(cart.checkout(Tier.GOLD, new BigDecimal("0.50")));
        wide(true, (byte) -1, 'é', (short) -2, 1.5f, -2.25, Long.MIN_VALUE, new int[3], cart.customer);
        return results.append(' ')
                .append(new Cart(null).add("a", 0))
                .append(' ')
                .append(forbiddenCalls)
                .toString();
    }
}
