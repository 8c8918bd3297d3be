package dev.ringmark.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The example shop's throughput under {@code ringmark record} on default clock and rings, beside one that nobody records.
 * The two take turns at a load on loopback. Each round has new processes, since no two compile alike.
 */
final class ServiceFigures {
    static final int EVENTS_PER_REQUEST = 20;

    /** Two spans, 14 hits, the search and the response. */
    private static final byte[] REQUEST =
            "GET /search?q=oak+be HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.US_ASCII);

    private static final int ROUNDS = Integer.getInteger("bench.rounds", 5);
    private static final int CONNECTIONS = 4;
    private static final int WARM_TURNS = 56;
    private static final int TURNS = 24;
    private static final long TURN_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private ServiceFigures() {}

    static Figures measure() throws IOException, InterruptedException {
        Figures figures = new Figures();
        for (int round = 0; round < ROUNDS; round++) {
            try (Deployment deployment = new Deployment(false)) {
                List<String> record = new ArrayList<>(List.of(
                        "record", "-o", deployment.output().toString(), "--level=debug", "--threshold=off", "--"));
                record.addAll(shop());
                List<Process> shops = List.of(
                        deployment.program(shop().toArray(String[]::new)),
                        deployment.ringmark(record.toArray(String[]::new)));
                int[] ports = {portOf(shops.get(0)), portOf(shops.get(1))};
                long[] all = new long[2];
                long[] measured = new long[2];
                for (int turn = -2 * WARM_TURNS; turn < 2 * TURNS; turn++) {
                    // A B B A, so that a trend favours neither.
                    int which = ((turn + 1) >> 1) & 1;
                    // A light load at first leaves the JIT compilers a core.
                    long requests = load(ports[which], turn < -WARM_TURNS / 2 ? 1 : CONNECTIONS);
                    all[which] += requests;
                    measured[which] += turn < 0 ? 0 : requests;
                }
                for (Process shop : shops) {
                    shop.getOutputStream().close();
                    Deployment.outputOf(shop);
                }
                requireRecorded(deployment, all[1]);
                figures.add("requests/s off", (double) measured[0] * 1e9 / TURNS / TURN_NS);
                figures.add("requests on / off", (double) measured[1] / (double) measured[0]);
            }
        }
        return figures;
    }

    private static List<String> shop() {
        Path lib = Path.of(System.getProperty("bench.launcher")).resolveSibling("packaging/dist/target/lib");
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                lib + "/service/*:" + lib + "/demo/*",
                "dev.ringmark.example.shop.Shop",
                "0",
                "--until-input-ends");
    }

    private static int portOf(Process shop) throws IOException {
        return URI.create(String.valueOf(shop.inputReader().readLine())).getPort();
    }

    /** Besides the requests' events there may be a few of the state dump. */
    private static void requireRecorded(Deployment deployment, long requests) throws IOException, InterruptedException {
        String stats =
                deployment.run("stats", "--format", "json", deployment.output().toString());
        long events = SustainedRun.firstNumber(stats, "events");
        if (events / EVENTS_PER_REQUEST != requests) {
            throw new IllegalStateException(requests + " requests left " + events + " events: the run does not count");
        }
    }

    private static long load(int port, int connections) {
        long endNs = System.nanoTime() + TURN_NS;
        List<CompletableFuture<Long>> clients = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            clients.add(CompletableFuture.supplyAsync(() -> ask(port, endNs), work -> new Thread(work).start()));
        }
        return clients.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long ask(int port, long endNs) {
        try (Socket socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port)) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(10_000);
            OutputStream out = socket.getOutputStream();
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
            long requests = 0;
            for (; System.nanoTime() - endNs < 0; requests++) {
                out.write(REQUEST);
                skipResponse(in);
            }
            return requests;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void skipResponse(BufferedReader in) throws IOException {
        String header = "Content-length: ";
        long length = 0;
        for (String line = in.readLine(); !Objects.requireNonNull(line).isEmpty(); line = in.readLine()) {
            if (line.regionMatches(true, 0, header, 0, header.length())) {
                length = Long.parseLong(line.substring(header.length()));
            }
        }
        if (in.skip(length) != length) {
            throw new IOException("the shop's answer is cut short");
        }
    }
}
