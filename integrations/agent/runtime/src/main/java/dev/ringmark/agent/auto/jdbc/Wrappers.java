package dev.ringmark.agent.auto.jdbc;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the statement that a pool's or a proxy's statement wraps, in its fields. {@code Wrapper.unwrap} would run
 * their code, and most answer it with themselves.
 */
final class Wrappers {
    /** Holds only the JDK's types, so that no class of the service keeps the agent's loader. */
    private final ClassValue<Field[]> candidates = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            return candidatesIn(type);
        }
    };

    /** Null if it wraps none, or keeps it out of sight. */
    @Nullable
    Object delegateOf(Object statement) throws IllegalAccessException {
        Object holder = statement instanceof Proxy && Proxy.isProxyClass(statement.getClass())
                ? Proxy.getInvocationHandler(statement)
                : statement;
        for (Field field : candidates.get(holder.getClass())) {
            if (field.get(holder) instanceof Statement delegate) {
                return delegate;
            }
        }
        return null;
    }

    private static Field[] candidatesIn(Class<?> holder) {
        List<Field> found = new ArrayList<>();
        try {
            for (Class<?> type = holder; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && mayHoldDelegate(field)
                            && field.trySetAccessible()) {
                        found.add(field);
                    }
                }
            }
        } catch (LinkageError | SecurityException unreadable) {
            // Such as a field whose type is of an optional library.
        }
        return found.toArray(Field[]::new);
    }

    /** A driver declares the statements that it keeps for itself with its own classes. */
    private static boolean mayHoldDelegate(Field field) {
        Class<?> type = field.getType();
        return type == Statement.class
                || type == PreparedStatement.class
                || type == CallableStatement.class
                || (type == Object.class && InvocationHandler.class.isAssignableFrom(field.getDeclaringClass()));
    }
}
