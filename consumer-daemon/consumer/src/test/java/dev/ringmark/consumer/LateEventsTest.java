package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.format.LossCause;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trigger's snapshot of rings that get some events late, and hold about 13,000. */
class LateEventsTest {
    private static final int LEAD_UP = 1000;

    @TempDir
    Path temp;

    private TestService service;
    private RingFile rings;
    private FlightRecorder recorder;
    private long written;

    @ParameterizedTest
    @ValueSource(ints = {0, 5_000, 12_300, 12_700, 13_100, 100_000})
    void itHoldsWhatLedUpToItAndEachDeliveryWhateverIsWrittenMeanwhile(int meanwhile) throws IOException {
        trigger();
        write(meanwhile);
        List<Long> firstDelivery = write(10);
        rings.publishWrittenUntil(rings.heartbeatNs() - 1);
        assertThat(recorder.serveTrigger()).isNull();
        write(meanwhile);
        List<Long> secondDelivery = write(10);
        rings.publishWrittenUntil(rings.heartbeatNs());

        Summary snapshot = recorder.serveTrigger();

        assertThat(assertHoldsLeadUp(snapshot)).containsAll(firstDelivery).containsAll(secondDelivery);
        assertThat(rings.hasPendingTrigger()).isFalse();
        assertThat(service.output.toFile().list()).hasSize(1);
    }

    @Test
    void theLastSnapshotHoldsItIfTheServiceEndsMeanwhile() throws IOException {
        trigger();
        write(100_000);
        service.rings.close();

        assertThat(assertHoldsLeadUp(recorder.finish())).contains(written - 1);
    }

    @Test
    void aHeartbeatFromBeforeTheTriggerDoesNotEndTheWait() throws IOException {
        start();
        service.flush();
        rings.publishWrittenUntil(rings.heartbeatNs());
        rings.triggers().request();

        assertThat(recorder.serveTrigger()).isNull();
        rings.publishWrittenUntil(Long.MAX_VALUE);
        assertHoldsLeadUp(recorder.serveTrigger());
    }

    private void start() throws IOException {
        service = new TestService(
                temp,
                RecordingOptions.DEFAULTS.with(OptionKey.WHEN_FULL, "overwrite").with(OptionKey.BUFFER_SIZE, "256k"));
        rings = service.files.rings();
        recorder = new FlightRecorder(service.open(), service.output, null, problem -> fail(problem));
        rings.publishWrittenUntil(1);
        write(LEAD_UP);
    }

    private void trigger() throws IOException {
        start();
        rings.triggers().request();
        assertThat(recorder.serveTrigger()).isNull();
        service.flush();
    }

    private List<Long> write(int count) {
        service.write(written, count);
        written += count;
        return LongStream.range(written - count, written).boxed().toList();
    }

    private List<Long> assertHoldsLeadUp(Summary snapshot) throws IOException {
        List<Long> numbers = TestService.numbersIn(snapshot.directory());
        assertThat(snapshot.intact()).isTrue();
        assertThat(numbers.get(LEAD_UP - 1)).isEqualTo(LEAD_UP - 1);
        assertThat(numbers).doesNotHaveDuplicates().hasSize(Math.toIntExact(snapshot.events()));
        assertThat(snapshot.missing()).containsEntry(LossCause.OVERWRITTEN, written - numbers.size());
        return numbers;
    }
}
