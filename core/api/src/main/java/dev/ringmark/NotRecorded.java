package dev.ringmark;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps a component of a tracepoint's record out of every recording, whatever that asks for. It reaches probes only.
 *
 * <pre>{@code
 * record Login(String user, @NotRecorded String password) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface NotRecorded {}
