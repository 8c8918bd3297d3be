/** Receives traces from many hosts. Internal. */
@NullMarked
package dev.ringmark.daemon.relay;

import org.jspecify.annotations.NullMarked;
