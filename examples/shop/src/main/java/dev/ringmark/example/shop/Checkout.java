package dev.ringmark.example.shop;

import static dev.ringmark.Attribute.description;
import static dev.ringmark.Attribute.unit;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Takes orders from stock. */
final class Checkout {
    /** The cart is a live object: probes get it, and a recording stores only the order's number. */
    record Sold(long order, Cart cart) {}

    record SoldOut(Product product, int wanted) {}

    record Stock(long orders, int items, long value) {}

    static final Tracepoint<Sold> SOLD = Tracepoint.define("shop:sold", Sold.class, Level.DEBUG);

    private static final Tracepoint<SoldOut> SOLD_OUT = Tracepoint.define(
            "shop:sold_out", SoldOut.class, Level.WARN, description("A customer wanted more than there was"));
    private static final Tracepoint<Stock> STOCK = Tracepoint.define(
            "shop:stock", Stock.class, description("All that is on the shelves"), unit("value", "cents"));
    private static final Marker CHECKOUT = Marker.define("shop:checkout", "product #4d%d qty #4d%d");
    private static final Marker ORDER = Marker.define("shop:order", "id %d product %s qty #4d%d total %.2f");

    static {
        // Runs only while something wants shop:order.
        SOLD.feed(ORDER, sale -> {
            Cart cart = sale.cart();
            ORDER.mark(sale.order(), cart.product().name(), cart.quantity(), cart.totalCents() / 100.0);
        });
    }

    private static final int FULL_STOCK = 20;

    private final Products products;
    private final Ledger ledger;
    private final int[] stock = new int[Products.COUNT];
    private final AtomicLong orders = new AtomicLong();

    Checkout(Products products, Ledger ledger) {
        this.products = products;
        this.ledger = ledger;
        Arrays.fill(stock, FULL_STOCK);
    }

    /** The receipt, or nothing if the product is sold out. It is then restocked for the next customer. */
    Optional<String> buy(int productId, int quantity) {
        Span span = CHECKOUT.span(productId, quantity);
        // An exception becomes the span's failure by itself.
        return span.call(() -> {
            Cart cart = new Cart(products.get(productId), quantity);
            if (!takeFromStock(cart)) {
                SOLD_OUT.emit(new SoldOut(cart.product(), quantity));
                span.fail("sold out");
                return Optional.empty();
            }
            return Optional.of(sell(cart));
        });
    }

    /** The state dump: what a trace that begins late could not learn from its events. */
    synchronized void emitStock() {
        // Adding up the stock is too slow to do for nobody.
        if (STOCK.enabled()) {
            long cents = 0;
            for (int id = 0; id < stock.length; id++) {
                cents += (long) stock[id] * products.get(id).priceCents();
            }
            STOCK.emit(new Stock(orders.get(), Arrays.stream(stock).sum(), cents));
        }
    }

    private synchronized boolean takeFromStock(Cart cart) {
        int id = cart.product().id();
        boolean enough = stock[id] >= cart.quantity();
        stock[id] = enough ? stock[id] - cart.quantity() : FULL_STOCK;
        return enough;
    }

    private String sell(Cart cart) {
        long order = orders.incrementAndGet();
        SOLD.emit(new Sold(order, cart));
        String receipt = "order " + order + ": " + cart.quantity() + " "
                + cart.product().name() + ", " + cart.totalCents() + " cents";
        return ledger.seal(order, receipt).join();
    }
}
