/** Sums up a trace in one pass and in bounded memory, and writes that as one HTML page. Internal. */
@NullMarked
package dev.ringmark.analysis.report;

import org.jspecify.annotations.NullMarked;
