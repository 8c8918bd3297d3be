/** Drains rings into a trace directory. Internal. */
@NullMarked
package dev.ringmark.consumer;

import org.jspecify.annotations.NullMarked;
