package dev.ringmark.cli;

import dev.ringmark.decoder.Damage;
import java.util.function.Consumer;

/** Names the damaged places of traces, and makes an exit status of them. */
final class DamageReport implements Consumer<Damage> {
    private final Consumer<String> messages;
    private long places;

    DamageReport(Consumer<String> messages) {
        this.messages = messages;
    }

    @Override
    public void accept(Damage damage) {
        if (++places <= TraceReading.MAX_DAMAGE_LINES) {
            messages.accept(damage.message());
        }
    }

    /** Returns the exit status. */
    int finish() {
        if (places > TraceReading.MAX_DAMAGE_LINES) {
            messages.accept("and " + (places - TraceReading.MAX_DAMAGE_LINES) + " more damaged places");
        }
        return places == 0 ? ExitStatus.DONE : ExitStatus.PARTIAL;
    }
}
