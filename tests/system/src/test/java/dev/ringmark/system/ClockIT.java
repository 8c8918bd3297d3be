package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.within;

import dev.ringmark.consumer.TraceWriter;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.ring.WhenFull;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times that no test could wait for: this JVM writes and drains the rings itself, on a clock that it sets. */
class ClockIT {
    private static final long COMPACT_RANGE_NS = 1L << 32;
    private static final long HOUR_NS = TimeUnit.HOURS.toNanos(1);
    private static final String FORMAT = "n %d";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final UUID clockId = UUID.randomUUID();
    private final SystemClock systemClock = new SystemClock();
    private final List<Long> expectedTimes = new ArrayList<>();
    private long nowNs = systemClock.nowNs();
    private long wallStepNs;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void timesStayRightAcrossIdlePeriodsBeyondTheShortTimeStamp(boolean flushedWhileIdle) throws Exception {
        try (DrivenRecording recording = new DrivenRecording()) {
            // The first lands just before the low 32 bits wrap.
            long[] gapsNs = {
                2 * COMPACT_RANGE_NS - 1 - nowNs % COMPACT_RANGE_NS,
                1,
                COMPACT_RANGE_NS - 1,
                COMPACT_RANGE_NS,
                COMPACT_RANGE_NS + 1,
                1,
                3 * COMPACT_RANGE_NS,
                24 * 400 * HOUR_NS,
                1
            };
            for (long gapNs : gapsNs) {
                nowNs += gapNs;
                recording.write();
                if (flushedWhileIdle) {
                    recording.flush();
                }
            }
        }

        assertTimes(sandbox.read());
    }

    @Test
    void aClockThatStandsStillKeepsAThreadsOrderAcrossRings() throws Exception {
        try (DrivenRecording recording = new DrivenRecording()) {
            for (int i = 0; i < 5000; i++) {
                recording.write();
            }
            assertThat(recording.files.rings().ringsUsed()).isGreaterThan(1);
        }

        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(5000));
        Trace.assertCountsUp(trace.events(), 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void aStepOfTheWallClockMovesOnlyRecordingsThatStartAfterIt(int hours) throws Exception {
        try (DrivenRecording before = new DrivenRecording()) {
            before.write();
            before.flush();
            wallStepNs = hours * HOUR_NS;
            try (DrivenRecording after = new DrivenRecording()) {
                nowNs += 1000;
                before.write();
                after.write();
            }
        }

        Trace trace = sandbox.read();
        assertTimes(trace);
        Map<Long, Long> times =
                trace.events().stream().collect(Collectors.toMap(event -> event.number("n"), Event::timeNs));
        assertThat(times.get(1L) - times.get(0L)).isEqualTo(1000);
        assertThat(times.get(2L) - times.get(1L)).isCloseTo(wallStepNs, within(TimeUnit.SECONDS.toNanos(1)));
    }

    private void assertTimes(Trace trace) {
        assertThat(trace.totals()).isEqualTo(Totals.lossless(expectedTimes.size()));
        assertThat(trace.events())
                .allSatisfy(event -> assertThat(event.timeNs()).isEqualTo(expectedTimes.get((int) event.number("n"))));
    }

    private final class DrivenRecording implements AutoCloseable {
        private final long epochOffsetNs =
                systemClock.epochOffsetNs(() -> Instant.now().plusNanos(wallStepNs));
        private final LiveInstance instance;
        private final RecordingFiles files;
        private final RingSet rings;
        private final TraceWriter writer;

        DrivenRecording() throws IOException {
            UUID id = UUID.randomUUID();
            TraceOrigin origin = new TraceOrigin(id.toString(), "driven", "", "host", 1, clockId, epochOffsetNs);
            instance = RunDirectory.open(sandbox.runDirectory())
                    .createInstance(InstanceInfo.ofThisProcess(id.toString(), ""));
            files = instance.createRecording(
                    "driven",
                    new RecordingInfo(
                            id, origin, "test", Drainer.COMMAND, sandbox.output(), "", RecordingOptions.DEFAULTS),
                    RingPlan.forSize(256 << 10),
                    nowNs);
            files.catalog()
                    .append(List.of(RecordedType.plain(new EventType(
                            0, "test:tick", FORMAT, MarkerFormat.parse(FORMAT).fields()))));
            rings = new RingSet(files.rings(), RingChoice.PER_CORE, WhenFull.DISCARD, () -> nowNs);
            writer = TraceWriter.open(files, sandbox.output(), null, problem -> fail(problem));
        }

        void write() {
            RingWriter ring = rings.claim(0, Long.BYTES);
            ring.bytes().putLong(ring.fieldsOffset(), expectedTimes.size());
            ring.publish(ring.fieldsOffset() + Long.BYTES);
            expectedTimes.add(epochOffsetNs + nowNs);
        }

        /** A packet is handed over once it has stayed open from one flush to the next. */
        void flush() {
            rings.flush();
            rings.flush();
            assertThat(writer.drain()).as("the packets drained").isOne();
        }

        @Override
        public void close() throws IOException {
            rings.close();
            writer.finish();
            instance.closeIfDrained();
        }
    }
}
