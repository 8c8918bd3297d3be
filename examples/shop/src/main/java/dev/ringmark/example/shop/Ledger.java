package dev.ringmark.example.shop;

import static dev.ringmark.Attribute.description;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import dev.ringmark.RequestContext;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Chains receipts on a thread of its own, so that none can be altered later. */
final class Ledger implements AutoCloseable {
    private static final Marker SEAL =
            Marker.define("ledger:seal", "order %d", description("From joining the ledger's queue to being sealed"));
    private static final Tracepoint<Link> LINK = Tracepoint.define("ledger:link", Link.class, Level.DEBUG);

    /** Wrapped, so that the events of the ledger's thread belong to the request that it works for. */
    private final ExecutorService clerk =
            RequestContext.wrap(Executors.newSingleThreadExecutor(work -> new Thread(work, "ledger")));

    private final MessageDigest sha256;
    private byte[] lastSeal = {};

    @SuppressWarnings("ArrayRecordComponent") // Recorded, never compared.
    record Link(long order, byte[] seal) {}

    Ledger() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    /** The span begins on the caller's thread and ends on the ledger's, so it includes the wait in the queue. */
    CompletableFuture<String> seal(long order, String receipt) {
        Span span = SEAL.span(order);
        return CompletableFuture.supplyAsync(() -> span.call(() -> chain(order, receipt)), clerk);
    }

    @Override
    public void close() {
        clerk.shutdown();
    }

    private String chain(long order, String receipt) {
        sha256.update(lastSeal);
        lastSeal = sha256.digest(receipt.getBytes(StandardCharsets.UTF_8));
        LINK.emit(new Link(order, lastSeal));
        return receipt + "\nseal " + HexFormat.of().formatHex(lastSeal);
    }
}
