/** Steps through the packets and events of streams, and merges them in time order. Internal. */
@NullMarked
package dev.ringmark.decoder.streams;

import org.jspecify.annotations.NullMarked;
