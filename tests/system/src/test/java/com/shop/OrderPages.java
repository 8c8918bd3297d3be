package com.shop;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;

/** Serves 60 pages of orders, each with as many queries of a millisecond as its argument says. */
public final class OrderPages {
    private static final Marker PAGE = Marker.define("shop:page", "route %s", Attribute.operation("route"));
    private static final Marker QUERY = Marker.define("db:query", "table %s", Attribute.operation("table"));

    private OrderPages() {}

    @SuppressWarnings("try") // The spans only time their blocks.
    public static void main(String[] arguments) throws InterruptedException {
        int queries = Integer.parseInt(arguments[0]);
        for (int i = 0; i < 60; i++) {
            try (Span page = PAGE.span("/orders")) {
                for (int j = 0; j < queries; j++) {
                    try (Span query = QUERY.span("items")) {
                        Thread.sleep(1);
                    }
                }
            }
        }
    }
}
