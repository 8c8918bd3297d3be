package dev.ringmark.analysis.spans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.spans.CallMatching.Side;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnsweredCallsTest {
    private static final int MORE_THAN_THE_WINDOW = 60_000;

    private final List<String> pairs = new ArrayList<>();
    private final AnsweredCalls<String> calls =
            new AnsweredCalls<>((client, server) -> pairs.add(client + " " + server));

    @Test
    void aLongCallIsMatchedByItsConnectionButNotByExclusionOnceRequestsAreForgotten() {
        calls.add(side("twin", true, "/b", 7003, 10, 11));
        for (int i = 0; i < MORE_THAN_THE_WINDOW; i++) {
            calls.add(side("other", true, "/other", 7000, 100 + i, 101 + i));
        }
        calls.add(side("a", true, "/a", 7001, 5, 900_000));
        calls.add(side("b", true, "/b", 7002, 5, 900_001));
        calls.add(side("connected", false, "/a", 7001, 1, 900_002));
        calls.add(side("doubtful", false, "/b", 0, 1, 900_003));
        calls.finish();

        assertThat(pairs).containsExactly("connected a");
    }

    private static Side<String> side(
            String name, boolean isServer, String path, long clientPort, long startNs, long endNs) {
        RemoteCall call = new RemoteCall(isServer, "GET", isServer ? "" : "localhost", path, 80, clientPort, true);
        return new Side<>(name, call, "host", null, startNs, endNs);
    }
}
