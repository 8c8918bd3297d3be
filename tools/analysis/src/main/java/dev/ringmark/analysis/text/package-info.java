/** How times, numbers, names and traced text are spelled in every output. Internal. */
@NullMarked
package dev.ringmark.analysis.text;

import org.jspecify.annotations.NullMarked;
