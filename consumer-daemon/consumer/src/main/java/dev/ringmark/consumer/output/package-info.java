/** The directories that traces are written to, and the limits on their size. Internal. */
@NullMarked
package dev.ringmark.consumer.output;

import org.jspecify.annotations.NullMarked;
