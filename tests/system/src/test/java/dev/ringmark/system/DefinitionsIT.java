package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Markers that are wrong, called wrongly, late or very many. */
class DefinitionsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void argumentsThatDoNotFitAreReportedOnceAndCountedEachTime() throws Exception {
        Exit exit = sandbox.java(Misfits.class).recordingItself().run().assertStatus(0);

        assertThat(exit.messages()).hasSize(Misfits.CALLS.size()).noneMatch(message -> message.contains("secret"));
        for (String name : Misfits.CALLS.keySet()) {
            assertThat(exit.messages())
                    .as(name)
                    .anyMatch(message -> message.startsWith("ringmark: marker " + name + " "));
        }
        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEqualTo(Map.of("bad_arguments", (long) Misfits.REPEATS * Misfits.CALLS.size()));
        assertThat(trace.names()).containsExactlyInAnyOrderElementsOf(Misfits.CALLS.keySet());
        assertThat(exit.summary().lost()).isEqualTo(trace.totals().lost());
    }

    @Test
    void aMisfitJustBeforeExitIsReportedUnderTheRecordCommand() throws Exception {
        Exit exit = sandbox.java(Misfits.class).recorded("-e", "too-few").run().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("marker too-few");
        assertThat(sandbox.count()).isEqualTo(new Totals(1, Map.of("bad_arguments", (long) Misfits.REPEATS)));
    }

    @Test
    void wrongDefinitionsAreReportedOnceAndStayInert() throws Exception {
        Exit exit = sandbox.java(Wrong.class).recorded().run().assertStatus(0);

        assertThat(exit.messages())
                .hasSameSizeAs(Wrong.DEFINITIONS)
                .doesNotHaveDuplicates()
                .allMatch(message -> message.contains(" stays off: "));
        assertThat(exit.number("enabled")).isZero();
        assertThat(exit.number("thrown")).isZero();
        assertThat(sandbox.read().totals()).isEqualTo(Totals.lossless(1));
    }

    @Test
    void strictModeThrowsForEveryWrongDefinition() throws Exception {
        Exit exit =
                sandbox.java(Wrong.class).jvm("-Dringmark.strict=true").run().assertSilent();

        assertThat(exit.number("thrown")).isEqualTo(2L * Wrong.DEFINITIONS.size());
    }

    @Test
    void oneNameWithTwoFormatsRecordsBothAndNamesBoth() throws Exception {
        Exit exit = sandbox.java(TwoFormats.class).recorded().run().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("test:twice", "id %d", "who %s");
        assertThat(sandbox.read().named("test:twice"))
                .extracting(Event::fields)
                .containsExactly(Map.of("id", 1L), Map.of("who", "me"), Map.of("id", 2L));
    }

    @Test
    void anEventNameIsFreeText() throws Exception {
        sandbox.java(OddName.class).recorded().run().assertClean();

        assertThat(sandbox.read().names()).containsExactly(OddName.NAME);
    }

    @Test
    void aClassThatLoadsLaterJoinsTheRunningRecording() throws Exception {
        Child record = sandbox.java(LateClass.class).recorded().start();
        Child.Pause early = record.awaitPause("early");
        sandbox.awaitEventsOnDisk(events -> events == 1);
        early.resume();
        record.awaitExit().assertClean();

        assertThat(sandbox.read().names()).containsExactly("test:count", "test:step", "test:count");
    }

    @Test
    void markersBeyondTheCompactIdsAreRecorded() throws Exception {
        // Only a few are selected: readers take long over tens of thousands of declarations.
        sandbox.java(Many.class)
                .recorded("-e", "many:0,many:3276*,many:39999")
                .run()
                .assertClean();

        List<Long> selected = LongStream.concat(LongStream.of(0, 3276, 39_999), LongStream.range(32_760, 32_770))
                .sorted()
                .boxed()
                .toList();
        Trace trace = sandbox.read();
        assertThat(trace.column("n"))
                .isEqualTo(selected.stream().flatMap(n -> Stream.of(n, n)).toList());
        assertThat(trace.events())
                .allMatch(event -> event.name().equals("many:" + event.number("n"))
                        && event.thread().equals(event.name()));
    }

    static final class Misfits {
        static final int REPEATS = 3;
        static final Map<String, Consumer<Marker>> CALLS = Map.of(
                "too-few", marker -> marker.mark(1),
                "too-many", marker -> marker.mark(1, "a", 2),
                "far-too-many", marker -> marker.mark(1, "a", 2, 3, 4, 5),
                "text-for-integer", marker -> marker.mark("secret", "a"),
                "real-for-integer", marker -> marker.mark(1.5, "a"),
                "null-for-integer", marker -> marker.mark((Long) null, "a"),
                "huge-integer", marker -> marker.mark(BigInteger.ONE.shiftLeft(64), "a"),
                "to-string-throws", marker -> marker.mark(1, new Unprintable()));

        public static void main(String[] args) {
            CALLS.forEach((name, call) -> {
                Marker marker = Marker.define(name, "n %d text %s");
                for (int i = 0; i < REPEATS; i++) {
                    call.accept(marker);
                }
                marker.mark(1, "fits");
            });
        }
    }

    static final class Unprintable {
        @Override
        public String toString() {
            throw new IllegalStateException("secret");
        }
    }

    record Definition(String name, String format) {}

    static final class Wrong {
        static final List<Definition> DEFINITIONS = List.of(
                new Definition(null, "n %d"),
                new Definition("", "n %d"),
                new Definition("two\nlines", "n %d"),
                new Definition("x".repeat(256), "n %d"),
                new Definition("no-format", null),
                new Definition("unknown-conversion", "n %y"),
                new Definition("cut-off", "n %"),
                new Definition("position", "n %1$d"),
                new Definition("star", "n %*d"),
                new Definition("stored-size", "n #3d%d"),
                new Definition("stored-kind", "n #4f%d"),
                new Definition("nul", "n\0 %d"),
                new Definition("too-many-fields", "%d".repeat(65)));

        public static void main(String[] args) {
            int enabled = 0;
            int thrown = 0;
            for (int i = 0; i < 2 * DEFINITIONS.size(); i++) {
                Definition definition = DEFINITIONS.get(i / 2);
                try {
                    Marker marker = Marker.define(definition.name(), definition.format());
                    marker.mark(1);
                    enabled += marker.enabled() ? 1 : 0;
                } catch (IllegalArgumentException e) {
                    thrown++;
                }
            }
            Counting.COUNT.mark(0);
            Program.report("enabled", enabled);
            Program.report("thrown", thrown);
        }
    }

    static final class TwoFormats {
        public static void main(String[] args) {
            Marker.define("test:twice", "id %d").mark(1);
            Marker.define("test:twice", "who %s").mark("me");
            Marker.define("test:twice", "id %d").mark(2);
        }
    }

    static final class OddName {
        static final String NAME = "größe: \"a\\b\" /* 😀 */ };";

        public static void main(String[] args) {
            Marker.define(NAME, "\"quoted\"\t\\ and\nmore %d").mark(1);
        }
    }

    static final class LateClass {
        public static void main(String[] args) throws IOException {
            Counting.COUNT.mark(0);
            Program.pause("early");
            Writers.STEP.mark(0, 1);
            Counting.COUNT.mark(2);
        }
    }

    static final class Many {
        public static void main(String[] args) {
            for (int n = 0; n < 40_000; n++) {
                Marker marker = Marker.define("many:" + n, "n %d");
                if (marker.enabled()) {
                    // The first event carries the thread's new name, and so takes the marker's second id.
                    Thread.currentThread().setName("many:" + n);
                    marker.mark(n);
                    marker.mark(n);
                }
            }
        }
    }
}
