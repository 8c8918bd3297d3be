/** Applies a selection and its filter to the events of a cursor. Internal. */
@NullMarked
package dev.ringmark.decoder.select;

import org.jspecify.annotations.NullMarked;
