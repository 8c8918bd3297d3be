package dev.ringmark.system;

import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TraceException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** What the traces below one directory hold of one service. Reading fails if a thread's numbers repeat or go back. */
final class SoakLedger {
    final long[] first = new long[SoakService.THREADS];
    final long[] next = new long[SoakService.THREADS];
    final Map<String, Long> losses = new TreeMap<>();
    long decoded;

    /** By the services' names. */
    static Map<String, SoakLedger> read(Path traces) throws TraceException {
        Map<String, SoakLedger> ledgers = new TreeMap<>();
        FieldValue thread = new FieldValue("thread");
        FieldValue number = new FieldValue("n");
        try (EventCursor cursor = EventCursor.open(List.of(traces), damage -> fail(damage.message()))) {
            while (cursor.next()) {
                SoakLedger ledger = ledgers.computeIfAbsent(cursor.process().service(), name -> new SoakLedger());
                Loss loss = cursor.loss();
                if (loss != null) {
                    ledger.losses.merge(loss.cause(), loss.events(), Long::sum);
                    continue;
                }
                thread.read(cursor);
                number.read(cursor);
                int index = (int) thread.integer();
                if (number.integer() < ledger.next[index]) {
                    fail(
                            "%s of %s has event %d of thread %d after %d",
                            traces, cursor.process().service(), number.integer(), index, ledger.next[index] - 1);
                }
                ledger.first[index] = ledger.next[index] == 0 ? number.integer() : ledger.first[index];
                ledger.next[index] = number.integer() + 1;
                ledger.decoded++;
            }
        }
        return ledgers;
    }

    long lost() {
        return losses.values().stream().mapToLong(Long::longValue).sum();
    }

    /** From each thread's first event to its last. */
    long spanned() {
        return LongStream.of(next).sum() - LongStream.of(first).sum();
    }
}
