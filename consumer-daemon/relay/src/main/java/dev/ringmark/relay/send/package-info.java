/** Sends the traces in spools to relays. Internal. */
@NullMarked
package dev.ringmark.relay.send;

import org.jspecify.annotations.NullMarked;
