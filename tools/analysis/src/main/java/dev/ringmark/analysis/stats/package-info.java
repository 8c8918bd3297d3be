/** Counts events and measures spans, for {@code stats} and {@code top}. Internal. */
@NullMarked
package dev.ringmark.analysis.stats;

import org.jspecify.annotations.NullMarked;
