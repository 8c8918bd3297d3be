/** A reader for each type of field. Internal. */
@NullMarked
package dev.ringmark.decoder.fields;

import org.jspecify.annotations.NullMarked;
