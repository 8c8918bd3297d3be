/** Sums up a trace in one pass and in bounded memory, and writes that as one HTML page. */
@NullMarked
package dev.ringmark.analysis.report;

import org.jspecify.annotations.NullMarked;
