package dev.ringmark.analysis.report;

import dev.ringmark.format.EventType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;

/** The traces that more than one test reads. */
final class Traces {
    /** So small that a few thousand events pass all of them. */
    static final Limits TIGHT = new Limits(200_000, 20_000, 200_000, 200_000, 1 << 20, 1000, 20, 10, 50, 40, 1 << 20);

    static final int BUSY_REQUESTS = 20_000;
    static final long STALL_NS = 15_000_000;

    private static final int FOREIGN_PACKET_BYTES = 26;

    private Traces() {}

    /**
     * A request every microsecond, each on a new thread. Meanwhile the thread {@code stalled}, which comes too late for
     * a lane, takes {@link #STALL_NS} over one with three steps.
     */
    static Path busy(Path directory) throws IOException {
        TimedTrace trace = new TimedTrace(directory, "shop");
        EventType request = trace.define("request", "id %ld");
        EventType step = trace.define("step", "number %ld");
        EventType rare = trace.define("rare", "id %ld");
        for (long i = 0; i < BUSY_REQUESTS; i++) {
            trace.at(i * 1000).on(1, "stalled");
            if (i == 1000) {
                trace.begin(request, -1, -1L).mark(step, -1L).mark(step, -2L);
            } else if (i == 16_000) {
                trace.mark(step, -3L).end(request, -1, STALL_NS, null);
            }
            trace.on(2 + (int) i, "worker-" + i).begin(request, i, i).mark(step, i);
            if (i % 1000 == 7) {
                trace.mark(rare, i);
            }
            trace.at(i * 1000 + 1 + i % 500).end(request, i, 1 + i % 500, i % 2000 == 3 ? "timeout" : null);
            if (i % 100 == 99) {
                trace.lose(3);
            }
        }
        return trace.finish();
    }

    /**
     * Two thousand requests, each of which calls another service from a helper thread. That one gives them ids of its
     * own. The 1,000th takes 900 ms, and the others 9.
     */
    static Path twoServices(Path directory) throws IOException {
        TimedTrace shop = new TimedTrace(directory.resolve("shop"), "shop").withRequests();
        TimedTrace stock = new TimedTrace(directory.resolve("stock"), "stock", 43).withRequests();
        EventType server = shop.define("http:server", "path %s");
        EventType client = shop.define("http:client", "path %s port %ld local_port %ld");
        EventType step = shop.define("step", "n %ld");
        EventType served = stock.define("http:server", "path %s port %ld peer_port %ld");
        EventType stored = stock.define("step", "n %ld");
        for (long i = 1; i <= 2000; i++) {
            long atNs = i * 1_000_000_000;
            long unitNs = i == 1000 ? 100_000_000 : 1_000_000;
            shop.in(i).on(1, "web").at(atNs).begin(server, 3 * i, "/buy").on(2, "helper");
            for (long n = 0; n < 5; n++) {
                shop.at(atNs + 1 + n).mark(step, n);
            }
            shop.at(atNs + 10).begin(client, 3 * i + 1, "/stock", 80L, 5000L);
            stock.in(-i)
                    .on(1, "store")
                    .at(atNs + 20)
                    .begin(served, 3 * i + 2, "/stock", 80L, 5000L)
                    .mark(stored, 7L);
            stock.at(atNs + 20 + 7 * unitNs).end(served, 3 * i + 2, 7 * unitNs, null);
            shop.at(atNs + 10 + 8 * unitNs).end(client, 3 * i + 1, 8 * unitNs, null);
            shop.on(1, "web").at(atNs + 9 * unitNs).end(server, 3 * i, 9 * unitNs, null);
        }
        shop.finish();
        stock.finish();
        return directory;
    }

    /** Spans of many names on many threads, all with long text that does not compress. */
    static Path incompressible(Path directory, int spans, int names) throws IOException {
        Random random = new Random(1);
        TimedTrace trace = new TimedTrace(directory, "noise");
        EventType[] types = new EventType[names];
        for (int i = 0; i < names; i++) {
            types[i] = trace.define("n" + i + ":" + noise(random, 180).replaceAll("[+/]", "_"), "text %s");
        }
        for (int i = 0; i < spans; i++) {
            EventType type = types[i % names];
            trace.at(i * 1_000_000L).on(i, noise(random, 90)).begin(type, i, noise(random, 3000));
            trace.at(i * 1_000_000L + i).end(type, i, i, noise(random, 300));
        }
        return trace.finish();
    }

    /** Another tracer's: no thread ids, but a CPU, a context and compound fields. Two packets are lost, and 400 days pass. */
    static Path foreign(Path directory) throws IOException {
        Files.createDirectories(directory);
        Files.writeString(directory.resolve("metadata"), """
                /* CTF 1.8 */
                typealias integer { size = 8; align = 8; signed = false; } := u8;
                typealias integer { size = 64; align = 8; signed = false; } := u64;
                trace { major = 1; minor = 8; byte_order = le; };
                clock { name = c; freq = 1000000000; };
                stream {
                    packet.context := struct { u8 packet_size; u8 content_size; u8 packet_seq_num; u8 cpu_id; };
                    event.header := struct { integer { size = 64; align = 8; map = clock.c.value; } timestamp; };
                    event.context := struct { u8 prio; };
                };
                event {
                    name = "irq";
                    fields := struct {
                        integer { size = 8; align = 8; base = 16; } address;
                        u64 large;
                        struct { u8 x; u8 pair[2]; } point;
                        enum : u8 { OFF, ON } state;
                    };
                };
                """);
        ByteBuffer packets = ByteBuffer.allocate(2 * FOREIGN_PACKET_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        byte bits = (byte) (Byte.SIZE * FOREIGN_PACKET_BYTES);
        for (int i = 0; i < 2; i++) {
            packets.put(new byte[] {bits, bits, (byte) (3 * i), 3}).putLong(1 + i * (400 * 86_400_000_000_000L + 1));
            packets.put(new byte[] {20, (byte) 0xAB}).putLong(-1).put(new byte[] {1, 2, 3, 1});
        }
        Files.write(directory.resolve("stream"), packets.array());
        return directory;
    }

    private static String noise(Random random, int bytes) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return Base64.getEncoder().encodeToString(noise);
    }
}
