/** Rings of packets in a mapped file, and their writers and readers. Internal. */
@NullMarked
package dev.ringmark.ring;

import org.jspecify.annotations.NullMarked;
