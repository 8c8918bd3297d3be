import dev.ringmark.Marker;
import dev.ringmark.Span;
import java.util.concurrent.locks.LockSupport;

/** Writes the events of the decoding benchmark on two threads: {@code Orders.java reference|mixed COUNT}. */
public class Orders {
    private static final Marker ORDER = Marker.define("bench:order", "id %ld qty #4d%d");
    private static final Marker QUOTE = Marker.define("bench:quote", "symbol %s price %.2f");
    private static final Marker QUERY = Marker.define("bench:query", "table %s");
    private static final String[] WORDS = {"orders", "customers", "stock", "payments", "audit_log"};

    public static void main(String[] args) throws InterruptedException {
        long each = Long.parseLong(args[1]) / 2;
        Runnable work = args[0].equals("mixed") ? () -> mixed(each) : () -> reference(each);
        Thread other = new Thread(work, "worker-1");
        other.start();
        work.run();
        other.join();
    }

    private static void reference(long count) {
        for (long id = 0; id < count; id++) {
            ORDER.mark(id, (int) (id % 1000));
            pauseAfter(id);
        }
    }

    private static void mixed(long count) {
        for (long id = 0; id < count / 4; id++) {
            try (Span span = QUERY.span(WORDS[(int) (id % WORDS.length)])) {
                ORDER.mark(id, (int) (id % 1000));
                QUOTE.mark(WORDS[(int) (id % 3)], id % 100_000 / 7.0);
            }
            pauseAfter(4 * id);
        }
    }

    /** Writers that outrun the consumer spread over hundreds of streams, which slows babeltrace2 far more than Ringmark. */
    private static void pauseAfter(long events) {
        if (events % 2000 == 0) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
