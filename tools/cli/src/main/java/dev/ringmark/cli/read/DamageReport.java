package dev.ringmark.cli.read;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.decoder.Damage;
import java.util.function.Consumer;

/** Reports the damaged places of traces, and derives an exit status from them. */
public final class DamageReport implements Consumer<Damage> {
    private final Consumer<String> messages;
    private long places;

    public DamageReport(Consumer<String> messages) {
        this.messages = messages;
    }

    @Override
    public void accept(Damage damage) {
        if (++places <= TraceReading.MAX_DAMAGE_LINES) {
            messages.accept(damage.message());
        }
    }

    /** Returns the exit status. */
    public int finish() {
        if (places > TraceReading.MAX_DAMAGE_LINES) {
            messages.accept("and " + (places - TraceReading.MAX_DAMAGE_LINES) + " more damaged places");
        }
        return places == 0 ? ExitStatus.DONE : ExitStatus.PARTIAL;
    }
}
