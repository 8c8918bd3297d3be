/** Percentiles in process, with no recording: see {@link dev.ringmark.histogram.EventHistogram}. */
@NullMarked
package dev.ringmark.histogram;

import org.jspecify.annotations.NullMarked;
