/** The recorder: definitions, recordings and the way from one to the other. Internal. */
@NullMarked
package dev.ringmark.recorder;

import org.jspecify.annotations.NullMarked;
