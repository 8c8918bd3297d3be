/** The CPU's number and counter, read through a native library, and the clock built on that counter. Internal. */
@NullMarked
package dev.ringmark.cpu;

import org.jspecify.annotations.NullMarked;
