/** Sends the traces in spools to relays. */
@NullMarked
package dev.ringmark.daemon.send;

import org.jspecify.annotations.NullMarked;
