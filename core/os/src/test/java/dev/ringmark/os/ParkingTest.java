package dev.ringmark.os;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ParkingTest {
    @Test
    void anInterruptedThreadWaitsAndKeepsItsInterrupt() {
        Thread.currentThread().interrupt();
        int pauses = 0;
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < 50_000_000; pauses++) {
            Parking.pause(5_000_000);
        }

        assertThat(Thread.interrupted()).isTrue();
        assertThat(pauses).isLessThan(20);
    }
}
