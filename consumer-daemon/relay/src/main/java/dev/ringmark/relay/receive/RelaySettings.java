package dev.ringmark.relay.receive;

import dev.ringmark.options.StorageOptions;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.Credentials;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;

/**
 * A relay's start-up settings.
 *
 * @param limits those on rotation, and those on size and age, which apply to each host
 * @param patience how long a sender has for its greeting, and for each frame that it has begun
 * @param clock the wall clock that traces' times are corrected to
 */
public record RelaySettings(
        Address address,
        Path output,
        Credentials credentials,
        StorageOptions limits,
        int maxConnections,
        Duration patience,
        InstantSource clock) {
    public static final String DEFAULT_MAX_SIZE = "10g";
    public static final int DEFAULT_CONNECTIONS = 512;
    public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
}
