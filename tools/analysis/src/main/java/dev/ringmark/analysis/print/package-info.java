/** Prints events as text, JSON, CSV or call trees. Internal. */
@NullMarked
package dev.ringmark.analysis.print;

import org.jspecify.annotations.NullMarked;
