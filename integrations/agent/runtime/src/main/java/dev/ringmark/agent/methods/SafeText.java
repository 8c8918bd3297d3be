package dev.ringmark.agent.methods;

import java.io.File;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Formats any object as text, without running any of the service's code. */
final class SafeText {
    /** Exactly these classes have a {@code toString} that is quick, and calls nothing that a service can define. */
    private static final Set<Class<?>> PLAIN = Set.of(
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            UUID.class,
            URI.class,
            File.class,
            InetSocketAddress.class,
            Inet4Address.class,
            Inet6Address.class);

    private static final int MAX_BITS = 512;

    private SafeText() {}

    static @Nullable String of(@Nullable Object value) {
        return value == null || value instanceof String ? (String) value : ofOther(value);
    }

    private static String ofOther(Object value) {
        Class<?> type = value.getClass();
        if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Class<?> named) {
            return named.getName();
        } else if (type.isArray()) {
            return type.getTypeName().replaceFirst("\\[]", "[" + Array.getLength(value) + "]");
        } else if (isPlain(value)) {
            return value.toString();
        }
        return type.getName() + "@" + Integer.toHexString(System.identityHashCode(value));
    }

    private static boolean isPlain(Object value) {
        Class<?> type = value.getClass();
        if (type == BigInteger.class) {
            return ((BigInteger) value).bitLength() <= MAX_BITS;
        } else if (type == BigDecimal.class) {
            return isPlain(((BigDecimal) value).unscaledValue());
        } else if (value instanceof Temporal || value instanceof TemporalAmount) {
            return type.getPackageName().equals("java.time");
        }
        return PLAIN.contains(type)
                || (value instanceof Path && type.getModule().equals(Path.class.getModule()));
    }
}
