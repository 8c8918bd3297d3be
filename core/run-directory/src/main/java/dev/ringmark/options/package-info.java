/** The options of a recording, and their text form. Internal. */
@NullMarked
package dev.ringmark.options;

import org.jspecify.annotations.NullMarked;
