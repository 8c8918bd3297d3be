/** Turns a marker's arguments and a tracepoint's record into stored fields, and into values for probes. Internal. */
@NullMarked
package dev.ringmark.recorder.values;

import org.jspecify.annotations.NullMarked;
