/** The marker format language of marker-format.md. Internal. */
@NullMarked
package dev.ringmark.format.marker;

import org.jspecify.annotations.NullMarked;
