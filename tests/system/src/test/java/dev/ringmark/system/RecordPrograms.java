package dev.ringmark.system;

import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;

/** The programs that {@link TracepointIT} records. */
@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"}) // The recorder reads the components.
final class RecordPrograms {
    record Inner(Integer box, int[] items) {}

    record Middle(Inner inner, int tail) {}

    record Node(int value, Node next) {}

    private RecordPrograms() {}

    @SafeVarargs
    private static <T extends Record> void emit(String name, Class<T> type, T... events) {
        Tracepoint<T> point = Tracepoint.define(name, type);
        for (T event : events) {
            point.emit(event);
        }
    }

    static final class Values {
        static final Duration LONGEST = Duration.ofSeconds(Long.MAX_VALUE, 999_999_999);

        enum Side {
            BUY,
            SELL {}
        }

        record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

        record Boxes(Boolean z, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}

        record Jdk(String text, Side side, UUID id, Instant at, Duration took) {}

        record Items(boolean[] z, byte[] b, short[] s, char[] c, int[] i, long[] l, float[] f, double[] d) {}

        record Outer(Middle middle, int tail) {}

        record Limits(byte[] bytes, long[] longs, int n) {}

        public static void main(String[] args) {
            emit(
                    "primitives",
                    Primitives.class,
                    new Primitives(
                            false,
                            Byte.MIN_VALUE,
                            Short.MIN_VALUE,
                            '\0',
                            Integer.MIN_VALUE,
                            Long.MIN_VALUE,
                            Float.MIN_VALUE,
                            Double.MIN_VALUE),
                    new Primitives(
                            true,
                            Byte.MAX_VALUE,
                            Short.MAX_VALUE,
                            'é',
                            Integer.MAX_VALUE,
                            Long.MAX_VALUE,
                            Float.MAX_VALUE,
                            Double.MAX_VALUE),
                    new Primitives(
                            true,
                            (byte) 0,
                            (short) 0,
                            Character.MIN_SURROGATE,
                            0,
                            0,
                            Float.NaN,
                            Double.NEGATIVE_INFINITY));
            emit(
                    "boxes",
                    Boxes.class,
                    new Boxes(
                            false,
                            Byte.MIN_VALUE,
                            Short.MIN_VALUE,
                            '\0',
                            Integer.MIN_VALUE,
                            Long.MIN_VALUE,
                            Float.MIN_VALUE,
                            Double.MIN_VALUE),
                    new Boxes(
                            true,
                            Byte.MAX_VALUE,
                            Short.MAX_VALUE,
                            'é',
                            Integer.MAX_VALUE,
                            Long.MAX_VALUE,
                            Float.MAX_VALUE,
                            Double.MAX_VALUE),
                    new Boxes(null, null, null, null, null, null, null, null));
            emit(
                    "jdk",
                    Jdk.class,
                    new Jdk("null", Side.SELL, new UUID(-1, 1), Instant.MIN, Duration.ofMillis(-1500)),
                    new Jdk("", Side.BUY, new UUID(0, 0), Instant.MAX, LONGEST),
                    new Jdk(null, null, null, null, null));
            emit(
                    "arrays",
                    Items.class,
                    new Items(
                            new boolean[] {true, false},
                            new byte[] {0, -1, 127},
                            new short[] {-1},
                            new char[] {'A', Character.MAX_VALUE},
                            new int[] {7},
                            new long[] {Long.MIN_VALUE},
                            new float[] {0.1f, Float.NaN},
                            new double[] {-0.0}),
                    new Items(
                            new boolean[0],
                            new byte[0],
                            new short[0],
                            new char[0],
                            new int[0],
                            new long[0],
                            new float[0],
                            new double[0]),
                    new Items(null, null, null, null, null, null, null, null));
            emit(
                    "outer",
                    Outer.class,
                    new Outer(new Middle(new Inner(1, new int[] {2}), 3), 4),
                    new Outer(new Middle(new Inner(null, null), 3), 4),
                    new Outer(new Middle(null, 3), 4),
                    new Outer(null, 4));
            emit(
                    "limits",
                    Limits.class,
                    new Limits(new byte[4096], LongStream.range(0, 512).toArray(), 1),
                    new Limits(new byte[104_096], LongStream.range(0, 513).toArray(), 2));
        }
    }

    static final class Awkward {
        private static int calls;

        enum Loud {
            ONLY;

            @Override
            public String toString() {
                calls++;
                return "wrong";
            }
        }

        record Live(int before, Thread thread, List<String> list, String[] texts, Object any, int after) {}

        record Empty() {}

        record Lying(int number, String text, Loud loud) {
            @Override
            public int number() {
                return --calls;
            }

            @Override
            public String text() {
                calls += 100;
                throw new IllegalStateException("an accessor was called");
            }
        }

        /** Names that clash with keywords, with each other once cleaned, or with those that the format adds. */
        @SuppressWarnings("UnicodeInCode")
        record Names(
                String x,
                int _x_length,
                Integer y,
                int _y_tag,
                int _x,
                int struct,
                int Bool,
                int größe,
                int 名,
                int $,
                int span_begin,
                String failure,
                int __) {}

        public static void main(String[] args) {
            emit("node", Node.class, new Node(1, new Node(2, null)));
            emit("live", Live.class, new Live(1, Thread.currentThread(), List.of("a"), args, Loud.ONLY, 2));
            emit("empty", Empty.class, new Empty());
            emit("lying", Lying.class, new Lying(1, "real", Loud.ONLY));
            emit("twice", Node.class, new Node(5, null));
            emit("twice", Live.class, new Live(6, null, null, null, null, 7));
            emit("missing", Node.class, null, null, null);
            Tracepoint<Names> point = Tracepoint.define("names", Names.class);
            Names names = new Names("a", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "b", 11);
            point.emit(names);
            point.span(names).close();
            Program.report("calls", calls);
        }
    }

    static final class TwoRecordings {
        static final Tracepoint<Node> FLAT = Tracepoint.define("flat", Node.class);
        static final Tracepoint<Middle> DEEP = Tracepoint.define("deep", Middle.class);

        public static void main(String[] args) throws IOException {
            Recording all = Recording.start(Path.of("all"));
            FLAT.emit(new Node(1, null));
            Recording some = Recording.start(Path.of("some"), "deep");
            FLAT.emit(new Node(2, null));
            DEEP.emit(new Middle(new Inner(3, new int[] {4}), 5));
            all.stop();
            DEEP.emit(new Middle(null, 6));
            some.stop();
        }
    }
}
