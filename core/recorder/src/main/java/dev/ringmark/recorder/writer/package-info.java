/** Generates the code that takes an event from its call to the rings, and holds what that code calls. Internal. */
@NullMarked
package dev.ringmark.recorder.writer;

import org.jspecify.annotations.NullMarked;
