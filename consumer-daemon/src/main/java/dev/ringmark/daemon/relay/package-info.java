/** Receives traces from many hosts. */
@NullMarked
package dev.ringmark.daemon.relay;

import org.jspecify.annotations.NullMarked;
