/** Prints and summarizes what a cursor decodes. All output is UTF-8. Internal. */
@NullMarked
package dev.ringmark.analysis;

import org.jspecify.annotations.NullMarked;
