package dev.ringmark.rundir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StoredOptionsTest {
    @Test
    void aLoneCapitalMIsRefusedAsAmbiguous() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RecordingOptions.DEFAULTS.with(OptionKey.MAX_AGE, "1M"))
                .withMessageContaining("minutes or months");
    }

    @Test
    void inRingsThatAnEarlierReleaseLeftItStillMeansMinutes() throws IOException {
        KeyValues stored =
                new KeyValues().with("max-age", "2M").with("max-size", "8M").with("threshold", "db:*=1M");

        RecordingOptions options = RecordingOptions.fromStored(stored::take);

        assertThat(options.storage().maxAgeNs()).isEqualTo(TimeUnit.MINUTES.toNanos(2));
        assertThat(options.storage().maxBytes()).isEqualTo(8 << 20);
        assertThat(options.events().thresholds().values()).containsExactly(TimeUnit.MINUTES.toNanos(1));
    }
}
