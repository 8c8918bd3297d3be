/** Writes selected events to new stream files. Internal. */
@NullMarked
package dev.ringmark.decoder.cut;

import org.jspecify.annotations.NullMarked;
