/** Reads traces in time order, as their metadata describes them. Start at {@link EventCursor}. */
@NullMarked
package dev.ringmark.decoder;

import org.jspecify.annotations.NullMarked;
