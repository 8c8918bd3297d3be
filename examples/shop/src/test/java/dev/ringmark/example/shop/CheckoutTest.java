package dev.ringmark.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.probe.Capture;
import dev.ringmark.probe.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How a service tests its own instrumentation. */
class CheckoutTest {
    private final Products products = new Products();
    private final Ledger ledger = new Ledger();
    private final Checkout checkout = new Checkout(products, ledger);

    @AfterEach
    void closeLedger() {
        ledger.close();
    }

    @Test
    void aSaleFeedsTheOrderMarker() {
        Capture capture = Capture.during("shop:order", () -> checkout.buy(7, 2));

        assertThat(capture.events().get(0).values())
                .containsEntry("product", "plain oak bed")
                .containsEntry("qty", 2L);
    }

    @Test
    void wantingTooManyFailsTheCheckout() {
        Capture capture = Capture.during("shop:*", () -> checkout.buy(7, 21));

        assertThat(capture.records(Checkout.SoldOut.class)).containsExactly(new Checkout.SoldOut(products.get(7), 21));
        assertThat(capture.events("shop:checkout")).extracting(Event::failure).containsExactly(null, "sold out");
    }

    @Test
    void theLedgersThreadWorksForTheRequest() {
        TraceId request = TraceId.of("req-17");
        RequestContext.Scope scope = RequestContext.open(request);
        try (scope) {
            Capture capture = Capture.during("ledger:*", () -> checkout.buy(7, 1));

            assertThat(capture.events()).extracting(Event::traceId).containsExactly(request, request, request);
            assertThat(capture.events())
                    .extracting(event -> event.thread().getName())
                    .containsExactly(Thread.currentThread().getName(), "ledger", "ledger");
        }
    }
}
