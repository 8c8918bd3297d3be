/** Makes spans of the events that begin and end them. Internal. */
@NullMarked
package dev.ringmark.analysis.spans;

import org.jspecify.annotations.NullMarked;
