/** The javac plug-in. It uses only javac's supported API, so it needs no flag. Internal. */
@NullMarked
package dev.ringmark.compiler;

import org.jspecify.annotations.NullMarked;
