/** Starts the tools from one jar. Internal. */
@NullMarked
package dev.ringmark.tools;

import org.jspecify.annotations.NullMarked;
