/** Sends the traces in spools to relays. Internal. */
@NullMarked
package dev.ringmark.daemon.send;

import org.jspecify.annotations.NullMarked;
