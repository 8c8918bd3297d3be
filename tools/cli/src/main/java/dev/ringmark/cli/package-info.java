/** The {@code ringmark} command: argument parsing and presentation. Internal. */
@NullMarked
package dev.ringmark.cli;

import org.jspecify.annotations.NullMarked;
