/** The CPU's number and counter, through a native library, and the clock that is made of the counter. Internal. */
@NullMarked
package dev.ringmark.cpu;

import org.jspecify.annotations.NullMarked;
