/**
 * Compares two sets of traces by operation. One pass over each gives the figures. If an operation got slower, another
 * picks some of its spans, and those of {@code explain} divide their time. Internal.
 */
@NullMarked
package dev.ringmark.analysis.diff;

import org.jspecify.annotations.NullMarked;
