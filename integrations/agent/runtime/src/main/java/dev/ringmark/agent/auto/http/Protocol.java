package dev.ringmark.agent.auto.http;

import java.util.Locale;

/** What the names of a call's spans start with. */
public enum Protocol {
    HTTP,
    /** Its path and its route are {@code /package.Service/Method}, its method is {@code POST}, and its status is gRPC's code. */
    GRPC;

    String spanName(String side) {
        return name().toLowerCase(Locale.ROOT) + ":" + side;
    }
}
