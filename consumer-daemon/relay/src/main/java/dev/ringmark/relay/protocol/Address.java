package dev.ringmark.relay.protocol;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port as they were typed, so that the name is looked up anew for each connection. */
public record Address(String host, int port) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern FORM =
            Pattern.compile("(?:tcp://)?(?:(?:\\[([^]\\s]+)]|([^:\\[\\]/\\s]*)):)?(\\d{1,5})/?");

    /** Reads {@code [HOST:]PORT}, on loopback without a host. Throws {@link IllegalArgumentException} for a wrong one. */
    public static Address parse(String text, int examplePort) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > MAX_PORT) {
            throw new IllegalArgumentException("\"" + text + "\" is not [HOST:]PORT with a port up to " + MAX_PORT
                    + "; write it like " + examplePort + ", 0.0.0.0:" + examplePort + " or [::1]:" + examplePort);
        }
        String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
        return new Address(
                host == null || host.isEmpty()
                        ? InetAddress.getLoopbackAddress().getHostName()
                        : host,
                Integer.parseInt(parts.group(3)));
    }

    public InetSocketAddress resolve() throws UnknownHostException {
        try {
            return new InetSocketAddress(InetAddress.getByName(host), port);
        } catch (UnknownHostException e) {
            UnknownHostException clearer = new UnknownHostException("the host \"" + host + "\" is unknown");
            clearer.initCause(e);
            throw clearer;
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
