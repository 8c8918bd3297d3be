/** How times, numbers, names and traced text are formatted in every output. Internal. */
@NullMarked
package dev.ringmark.analysis.text;

import org.jspecify.annotations.NullMarked;
