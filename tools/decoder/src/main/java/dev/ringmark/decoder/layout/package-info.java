/** Compiles a trace's metadata into readers for its packets and events. Internal. */
@NullMarked
package dev.ringmark.decoder.layout;

import org.jspecify.annotations.NullMarked;
