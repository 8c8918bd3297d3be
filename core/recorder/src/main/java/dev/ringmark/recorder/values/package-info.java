/** Reads the values of a marker's arguments and a tracepoint's record. Internal. */
@NullMarked
package dev.ringmark.recorder.values;

import org.jspecify.annotations.NullMarked;
