/** Starts the tools for the runnable jar, as the launcher script does. */
@NullMarked
package dev.ringmark.cli.launch;

import org.jspecify.annotations.NullMarked;
