/** Instrumentation that stays in production code: start with {@link dev.ringmark.Marker}. */
@NullMarked
package dev.ringmark;

import org.jspecify.annotations.NullMarked;
