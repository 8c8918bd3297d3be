/** Writes results so that they appear whole or not at all. Internal. */
@NullMarked
package dev.ringmark.analysis.output;

import org.jspecify.annotations.NullMarked;
