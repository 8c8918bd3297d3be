/** The recorder's entry point, and the one instance of it that a class loader has. Internal. */
@NullMarked
package dev.ringmark.recorder;

import org.jspecify.annotations.NullMarked;
