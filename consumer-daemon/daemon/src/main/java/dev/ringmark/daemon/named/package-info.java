/** Starts, stops, rotates and snapshots recordings that another process consumes. Internal. */
@NullMarked
package dev.ringmark.daemon.named;

import org.jspecify.annotations.NullMarked;
