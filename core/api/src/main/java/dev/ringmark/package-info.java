/**
 * Instrumentation that stays in production code: start with {@link dev.ringmark.Marker} or
 * {@link dev.ringmark.Tracepoint}.
 */
@NullMarked
package dev.ringmark;

import org.jspecify.annotations.NullMarked;
