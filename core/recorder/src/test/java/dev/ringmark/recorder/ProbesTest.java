package dev.ringmark.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attachment;
import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.Tracepoint;
import dev.ringmark.probe.Capture;
import dev.ringmark.probe.Probe;
import dev.ringmark.probe.Probes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProbesTest {
    record Ping(int n) {}

    record Pong(int n) {}

    private static final Tracepoint<Ping> PING = Tracepoint.define("probes:ping", Ping.class);
    private static final Tracepoint<Pong> PONG = Tracepoint.define("probes:pong", Pong.class);
    private static final Marker FED = Marker.define("probes:fed", "n %d");

    @RegisterExtension
    final ProbeFixture fixture = new ProbeFixture();

    private final List<Object> calls = new ArrayList<>();

    @Test
    void probesRunInOrderOnTheEmittingThreadAndLeaveOneByOne() {
        assertThat(PING.enabled()).isFalse();
        Attachment first = PING.attach(ping -> calls.add(Thread.currentThread()));
        Attachment second = Probes.attach("probes:ping", event -> calls.add("generic"));
        Attachment third = PING.attach(calls::add);

        PING.emit(new Ping(1));
        second.close();
        second.close();
        PING.emit(new Ping(2));
        first.close();
        PING.span(new Ping(3)).close();
        assertThat(PING.enabled()).isTrue();
        third.close();
        PING.emit(new Ping(4));

        Thread self = Thread.currentThread();
        assertThat(calls).containsExactly(self, "generic", new Ping(1), self, new Ping(2), new Ping(3));
        assertThat(PING.enabled()).isFalse();
        assertThat(third.isAttached()).isFalse();
    }

    @Test
    void aFeedCountsOnlyWhileItsMarkerIsLive() {
        Attachment feed = fixture.keep(PING.feed(FED, ping -> {
            calls.add(ping);
            FED.mark(ping.n());
        }));
        assertThat(PING.enabled()).isFalse();
        Attachment other = PING.attach(ping -> {});
        PING.emit(new Ping(1));
        other.close();

        Capture capture = Capture.during("probes:fed", () -> PING.emit(new Ping(2)));

        assertThat(calls).containsExactly(new Ping(2));
        assertThat(capture.events().get(0).get("n")).isEqualTo(2L);
        assertThat(PING.enabled()).isFalse();
        feed.close();
        Capture.during("probes:fed", () -> assertThat(PING.enabled()).isFalse());
    }

    @Test
    void theSameProbeIsRefusedUntilItIsDetached() {
        Consumer<Object> probe = calls::add;
        Attachment first = PING.attach(probe);
        Attachment again = Probes.attach("probes:ping", Ping.class, probe);

        assertThat(again.isAttached()).isFalse();
        assertThat(fixture.takeOnlyReport())
                .endsWith("a probe on probes:ping is refused: it is attached there already");
        again.close();
        PING.emit(new Ping(1));
        assertThat(calls).hasSize(1);
        assertThat(fixture.keep(PONG.attach(probe)).isAttached()).isTrue();
        first.close();
        assertThat(fixture.keep(PING.attach(probe)).isAttached()).isTrue();
    }

    @Test
    void aGenericProbeWhosePatternsOverlapGetsEachEventOnce() {
        Probe probe = event -> calls.add(event.name());
        Attachment wide = Probes.attach("probes:*,!*:pong", probe);
        fixture.keep(Probes.attach("*:ping", probe));

        PING.emit(new Ping(1));
        PONG.emit(new Pong(1));
        FED.mark(1);
        wide.close();
        PING.emit(new Ping(2));

        assertThat(calls).containsExactly("probes:ping", "probes:fed", "probes:ping");
    }

    static Stream<Throwable> failures() {
        return Stream.of(
                new IllegalStateException("two\nlines"),
                new IOException("checked"),
                new AssertionError(),
                new OutOfMemoryError(),
                new StackOverflowError(),
                new NoClassDefFoundError(),
                new Unspeakable());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("failures")
    void whatAProbeThrowsIsReportedOnceAndStopsNothing(Throwable failure) {
        Attachment thrower = fixture.keep(PING.attach(ping -> ProbesTest.<RuntimeException>sneak(failure)));
        fixture.keep(PING.attach(calls::add));

        PING.emit(new Ping(1));
        PING.span(new Ping(2)).close();

        assertThat(calls).hasSize(2);
        assertThat(thrower.isAttached()).isTrue();
        assertThat(fixture.takeOnlyReport())
                .contains("a probe on probes:ping threw " + failure.getClass().getName());
    }

    @Test
    void aStandardErrorThatFailsDoesNotReachTheServiceEither() {
        fixture.keep(PING.attach(ping -> ProbesTest.<RuntimeException>sneak(new IOException())));
        fixture.keep(PING.attach(calls::add));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()) {
            @Override
            public void println(Object line) {
                throw new NoClassDefFoundError("the logger");
            }
        });

        PING.emit(new Ping(1));

        assertThat(calls).hasSize(1);
    }

    @Test
    void aProbeMissesOnlyTheEventsThatItCauses() {
        fixture.keep(PING.attach(ping -> PING.emit(new Ping(ping.n() + 1))));
        fixture.keep(PING.attach(calls::add));

        PING.emit(new Ping(1));
        PING.emit(new Ping(10));

        assertThat(calls).containsExactly(new Ping(2), new Ping(1), new Ping(11), new Ping(10));
    }

    @Test
    void probesThatEmitEachOthersTracepointsEnd() {
        fixture.keep(PING.attach(ping -> PONG.emit(new Pong(ping.n() + 1))));
        fixture.keep(PONG.attach(pong -> PING.emit(new Ping(pong.n() + 1))));
        fixture.keep(Probes.attach("probes:*", event -> calls.add(event.get("n"))));

        PING.emit(new Ping(1));

        assertThat(calls).containsExactly(3L, 2L, 1L);
    }

    static final class Late {
        static final Tracepoint<Ping> LATE = Tracepoint.define("probes:late", Ping.class);
    }

    @Test
    void aProbeAttachedByNameWaitsForItsTracepointAndGetsNoOtherType() {
        fixture.keep(Probes.attach("probes:late", Ping.class, calls::add));

        Late.LATE.emit(new Ping(1));
        Tracepoint<Pong> sameFields = Tracepoint.define("probes:late", Pong.class);
        sameFields.emit(new Pong(2));
        assertThat(fixture.takeOnlyReport()).contains("takes " + Ping.class.getName(), Pong.class.getName());
        Marker marker = Marker.define("probes:late", "n %d");
        marker.mark(3);

        assertThat(calls).containsExactly(new Ping(1));
        assertThat(List.of(sameFields.enabled(), marker.enabled())).containsOnly(false);
        assertThat(fixture.takeReports()).anyMatch(line -> line.endsWith("no events of the marker of that name"));
    }

    @Test
    void nullsAreReportedAndNeverThrown() {
        fixture.keep(PONG.attach(calls::add));

        PONG.emit(null);
        assertThat(List.of(
                        PONG.attach(null),
                        PONG.feed(null, pong -> {}),
                        Probes.attach(null, event -> {}),
                        StateDump.register(null)))
                .noneMatch(Attachment::isAttached);

        assertThat(calls).isEmpty();
        assertThat(fixture.takeReports()).hasSize(5).allMatch(line -> line.contains("null"));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void sneak(Throwable failure) throws T {
        throw (T) failure;
    }

    private static final class Unspeakable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new UnsupportedOperationException();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            throw new UnsupportedOperationException();
        }
    }
}
