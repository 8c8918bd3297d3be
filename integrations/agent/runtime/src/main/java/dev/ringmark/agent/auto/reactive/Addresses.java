package dev.ringmark.agent.auto.reactive;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Hosts and ports, without any lookup. */
final class Addresses {
    private static final int MAX_PORT_DIGITS = 5;

    private Addresses() {}

    /** 0 for anything but an Internet address. */
    static int portOf(@Nullable Object address) {
        return address instanceof InetSocketAddress socket ? socket.getPort() : 0;
    }

    /** Takes {@code [user@]host[:port]}. */
    static String hostOfAuthority(String authority) {
        return authority.substring(authority.lastIndexOf('@') + 1, endOfHost(authority));
    }

    /** 0 if it names none. */
    static int portOfAuthority(String authority) {
        int start = endOfHost(authority) + 1;
        return start < authority.length() ? Integer.parseInt(authority, start, authority.length(), 10) : 0;
    }

    private static int endOfHost(String authority) {
        int digits = authority.length();
        while (digits > 0 && authority.charAt(digits - 1) >= '0' && authority.charAt(digits - 1) <= '9') {
            digits--;
        }
        boolean hasPort =
                digits > 0 && authority.charAt(digits - 1) == ':' && authority.length() - digits <= MAX_PORT_DIGITS;
        return hasPort ? digits - 1 : authority.length();
    }
}
