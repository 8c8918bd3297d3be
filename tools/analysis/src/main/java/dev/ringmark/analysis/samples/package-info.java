/** Joins CPU and allocation samples to their stacks and to spans, in bounded memory. */
@NullMarked
package dev.ringmark.analysis.samples;

import org.jspecify.annotations.NullMarked;
