/** Writes traces in the formats of other tools. Internal. */
@NullMarked
package dev.ringmark.analysis.export;

import org.jspecify.annotations.NullMarked;
