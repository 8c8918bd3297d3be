/** Recordings that this process consumes, as {@code record}, {@code tail} and {@code top} do. Internal. */
@NullMarked
package dev.ringmark.daemon.record;

import org.jspecify.annotations.NullMarked;
