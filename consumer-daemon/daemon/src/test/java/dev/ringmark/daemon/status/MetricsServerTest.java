package dev.ringmark.daemon.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsServerTest {
    @ParameterizedTest
    @CsvSource({"9757, true", ":9757, true", "'[::1]:9757', true", "0.0.0.0:9757, false"})
    void anAddressIsOnLoopbackUnlessItsHostIsNot(String text, boolean loopback) {
        InetSocketAddress address = MetricsServer.parseAddress(text);

        assertThat(address.getPort()).isEqualTo(9757);
        assertThat(address.getAddress().isLoopbackAddress()).isEqualTo(loopback);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "65536", "-1", "::1:9757", "http://localhost:9757"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> MetricsServer.parseAddress(text)).hasMessageContaining("is not [HOST:]PORT");
    }
}
