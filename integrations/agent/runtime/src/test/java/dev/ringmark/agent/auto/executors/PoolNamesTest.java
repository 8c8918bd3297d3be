package dev.ringmark.agent.auto.executors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolNamesTest {
    private final PoolNames names = new PoolNames();

    @Test
    void aPoolHasItsThreadsNameWithoutTheNumber() {
        assertThat(Stream.of("pool-2-thread-17", "resolver #3", "io[4]", "worker9", "db-1 keeper", "12", ""))
                .map(names::of)
                .containsExactly("pool-2-thread", "resolver", "io", "worker", "db-1 keeper", "(unnamed)", "virtual");
    }

    @Test
    void poolsWithoutEndGiveFewNames() {
        assertThat(IntStream.range(0, 1000)
                        .mapToObj(pool -> names.of("pool-" + pool + "-thread-1"))
                        .distinct())
                .hasSize(PoolNames.MAX_NUMBERED + 1)
                .startsWith("pool-0-thread")
                .endsWith("pool-N-thread");
        assertThat(IntStream.range(1, 1000)
                        .mapToObj(length -> names.of("x".repeat(length)))
                        .distinct())
                .hasSize(PoolNames.MAX_NAMES - PoolNames.MAX_NUMBERED)
                .endsWith("(other)");
    }
}
