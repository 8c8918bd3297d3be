package dev.ringmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.probe.Capture;
import dev.ringmark.probe.Probes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This module's tests have no recorder on their class path, like a library's users. */
class WithoutRecorderTest {
    record Filled(long id) {}

    @Test
    void nothingIsLiveAndNoCallbackRuns() throws Exception {
        List<Object> calls = new ArrayList<>();
        Tracepoint<Filled> filled = Tracepoint.define("test:filled", Filled.class);
        List<Attachment> attachments = List.of(
                filled.attach(calls::add),
                filled.feed(Marker.define("test:fed", ""), calls::add),
                Probes.attach("*", calls::add),
                Probes.attach("test:filled", Filled.class, calls::add),
                StateDump.register(() -> calls.add("dump")));

        filled.emit(new Filled(1));
        assertThat(filled.span(new Filled(2)).call(() -> "the work is done")).isEqualTo("the work is done");

        assertThat(filled.enabled()).isFalse();
        assertThat(calls).isEmpty();
        assertThat(attachments).noneMatch(Attachment::isAttached);
        assertThat(attachments.get(0).closeAndWait(Duration.ZERO)).isTrue();
    }

    @Test
    void aCaptureRefusesToStayEmpty() {
        assertThatThrownBy(() -> Capture.start("*"))
                .hasMessageContaining("dev.ringmark:ringmark is not on the class path");
    }
}
