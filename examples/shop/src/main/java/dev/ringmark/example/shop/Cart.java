package dev.ringmark.example.shop;

/** What a customer is about to pay for. */
final class Cart {
    private static final int BULK_QUANTITY = 4;
    private static final int BULK_PERCENT = 90;

    private final Product product;
    private final int quantity;

    Cart(Product product, int quantity) {
        if (quantity < 1) {
            throw new IllegalArgumentException("the quantity must be at least 1");
        }
        this.product = product;
        this.quantity = quantity;
    }

    Product product() {
        return product;
    }

    int quantity() {
        return quantity;
    }

    long totalCents() {
        return (long) product.priceCents() * quantity * (quantity >= BULK_QUANTITY ? BULK_PERCENT : 100) / 100;
    }
}
