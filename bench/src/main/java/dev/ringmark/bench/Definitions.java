package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times definitions in a JVM that has done nothing else, as a service's start would. */
public final class Definitions {
    static final int COUNT = 10_000;

    /** So many of them are then called for the first time, as events and spans in turn. */
    static final int USED = 100;

    /** Each has its own process. */
    enum Kind {
        MARKERS,
        /** Each with a record class of its own, loaded beforehand. */
        TRACEPOINTS
    }

    /** In milliseconds. */
    record Times(double first, double all, double enabling, double firstUse, double slowestFirstUse, double mostCpu) {}

    record Event(long id, int qty, String symbol) {}

    private Definitions() {}

    static Times measure(Kind kind) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // A service has neither JMH nor the decoder on its class path, and each jar costs its start a little.
        String classPath = Stream.of(Definitions.class, Marker.class, Recording.class)
                .map(type ->
                        type.getProtectionDomain().getCodeSource().getLocation().toString())
                .map(location -> Path.of(URI.create(location)).toString())
                .collect(Collectors.joining(File.pathSeparator));
        try (Scratch scratch = Scratch.create()) {
            Process child = new ProcessBuilder(
                            java,
                            "-cp",
                            classPath,
                            Definitions.class.getName(),
                            kind.name(),
                            scratch.path().toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            double[] times =
                    child.inputReader().lines().mapToDouble(Double::parseDouble).toArray();
            if (child.waitFor() != 0) {
                throw new IllegalStateException("the definitions' process failed");
            }
            return new Times(times[0], times[1], times[2], times[3], times[4], times[5]);
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        boolean markers = Kind.valueOf(args[0]) == Kind.MARKERS;
        long startNs = System.nanoTime();
        Object first = markers ? defineMarker("first") : Tracepoint.define("first", Event.class);
        printMillisSince(startNs);

        List<Class<? extends Record>> classes = markers ? List.of() : copiesOfEvent();
        List<Object> all = new ArrayList<>(List.of(first));
        startNs = System.nanoTime();
        for (int i = 0; i < COUNT; i++) {
            all.add(markers ? defineMarker("bench:" + i) : Tracepoint.define("bench:" + i, classes.get(i)));
        }
        printMillisSince(startNs);

        startNs = System.nanoTime();
        try (Recording recording = Recording.start(Path.of(args[1]))) {
            printMillisSince(startNs);
            for (Object defined : all) {
                if (!(defined instanceof Marker marker ? marker.enabled() : ((Tracepoint<?>) defined).enabled())) {
                    throw new IllegalStateException(defined + " is not recorded to " + recording.directory());
                }
            }
            double[] millis = new double[USED];
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long mostCpuNs = 0;
            for (int i = 0; i < USED; i++) {
                Record record = markers ? null : newRecord(classes.get(i));
                long cpuNs = threads.getCurrentThreadCpuTime();
                startNs = System.nanoTime();
                use(all.get(i + 1), record, i % 2 == 0);
                millis[i] = (double) (System.nanoTime() - startNs) / 1e6;
                mostCpuNs = Math.max(mostCpuNs, threads.getCurrentThreadCpuTime() - cpuNs);
            }
            System.out.println(Figures.median(millis));
            System.out.println(Arrays.stream(millis).max().orElseThrow());
            System.out.println((double) mostCpuNs / 1e6);
            if (recording.stop().events() != USED + USED / 2) {
                throw new IllegalStateException("the run does not count: " + recording.stop());
            }
        }
    }

    private static Record newRecord(Class<? extends Record> type) throws ReflectiveOperationException {
        return type.getDeclaredConstructor(long.class, int.class, String.class).newInstance(1, 2, "ACME");
    }

    @SuppressWarnings("unchecked") // The record is of the tracepoint's class.
    private static void use(Object defined, @Nullable Record record, boolean asSpan) {
        if (defined instanceof Marker marker && asSpan) {
            marker.span(1, 2, "ACME").close();
        } else if (defined instanceof Marker marker) {
            marker.mark(1, 2, "ACME");
        } else if (asSpan) {
            ((Tracepoint<Record>) defined).span(Objects.requireNonNull(record)).close();
        } else {
            ((Tracepoint<Record>) defined).emit(Objects.requireNonNull(record));
        }
    }

    private static Object defineMarker(String name) {
        return Marker.define(name, "id %d qty #4d%d symbol %s");
    }

    private static List<Class<? extends Record>> copiesOfEvent() throws IOException {
        byte[] bytes;
        try (InputStream in = Objects.requireNonNull(Event.class.getResourceAsStream("Definitions$Event.class"))) {
            bytes = in.readAllBytes();
        }
        // Latin-1 keeps every byte, and a name of the same length keeps the class file valid.
        String original = new String(bytes, StandardCharsets.ISO_8859_1);
        List<Class<? extends Record>> copies = new ArrayList<>();
        try {
            for (int i = 0; i < COUNT; i++) {
                String copy = original.replace("Definitions$Event", "Definitions$" + (COUNT + i));
                copies.add(MethodHandles.lookup()
                        .defineClass(copy.getBytes(StandardCharsets.ISO_8859_1))
                        .asSubclass(Record.class));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return copies;
    }

    private static void printMillisSince(long startNs) {
        System.out.println((double) (System.nanoTime() - startNs) / 1e6);
    }
}
