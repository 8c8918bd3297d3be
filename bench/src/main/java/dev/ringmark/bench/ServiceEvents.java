package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Events such as services write, in Ringmark and as JFR twins without stack traces. */
final class ServiceEvents {
    /** More than a cache of recent strings holds, each of 21 characters. */
    private static final String[] PATHS = IntStream.range(0, 1024)
            .mapToObj(i -> "/api/orders/" + (100_000_000 + 7919 * i))
            .toArray(String[]::new);

    private static final String[] SYMBOLS = {"ACME", "BOLT", "CRANE", "DYNAMO"};
    private static final UUID[] ACCOUNTS =
            Stream.generate(UUID::randomUUID).limit(16).toArray(UUID[]::new);
    private static final Side[] SIDES = Side.values();

    private ServiceEvents() {}

    enum Side {
        BUY,
        SELL
    }

    record Trade(long id, int qty, double price, boolean urgent, String symbol, Side side, UUID account) {
        static Trade of(long id, int qty) {
            return new Trade(id, qty, qty * 0.5, qty > 900, SYMBOLS[qty & 3], SIDES[qty & 1], ACCOUNTS[qty & 15]);
        }
    }

    private static String path(long id) {
        return PATHS[(int) id & (PATHS.length - 1)];
    }

    /** In a class of its own, so that a JFR run does not load Ringmark. */
    static final class Ringmark {
        private static final Marker SIX = Marker.define("bench:six", "a %ld b %ld c %ld d %ld e %ld f %ld");
        private static final Marker REQUEST = Marker.define("bench:request", "method %s path %s");
        private static final Tracepoint<Trade> TRADE = Tracepoint.define("bench:trade", Trade.class);

        private Ringmark() {}

        static void six(long id, int qty) {
            SIX.mark(id, id + 1, id + qty, (long) qty, id * 31, id >> 3);
        }

        @SuppressWarnings("try") // The span only has to be closed.
        static void request(long id) {
            try (Span span = REQUEST.span("GET", path(id))) {
                // The work would be here.
            }
        }

        static void trade(long id, int qty) {
            TRADE.emit(Trade.of(id, qty));
        }
    }

    @Name("bench.Six")
    @StackTrace(false)
    static final class JfrSix extends Event {
        long a;
        long b;
        long c;
        long d;
        long e;
        long f;

        static void emit(long id, int qty) {
            JfrSix event = new JfrSix();
            event.a = id;
            event.b = id + 1;
            event.c = id + qty;
            event.d = qty;
            event.e = id * 31;
            event.f = id >> 3;
            event.commit();
        }
    }

    @Name("bench.Request")
    @StackTrace(false)
    static final class JfrRequest extends Event {
        String method = "";
        String path = "";

        static void emit(long id) {
            JfrRequest event = new JfrRequest();
            event.begin();
            event.method = "GET";
            event.path = path(id);
            event.commit();
        }
    }

    /** JFR has no field for an enum or a {@code UUID}, so it gets their cheapest forms. */
    @Name("bench.Trade")
    @StackTrace(false)
    static final class JfrTrade extends Event {
        long id;
        int qty;
        double price;
        boolean urgent;
        String symbol = "";
        String side = "";
        long accountHigh;
        long accountLow;

        static void emit(long id, int qty) {
            Trade trade = Trade.of(id, qty);
            JfrTrade event = new JfrTrade();
            event.id = trade.id();
            event.qty = trade.qty();
            event.price = trade.price();
            event.urgent = trade.urgent();
            event.symbol = trade.symbol();
            event.side = trade.side().name();
            event.accountHigh = trade.account().getMostSignificantBits();
            event.accountLow = trade.account().getLeastSignificantBits();
            event.commit();
        }
    }
}
