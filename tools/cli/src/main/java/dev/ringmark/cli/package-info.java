/** The {@code ringmark} command. Its subcommands are in the packages below. Internal. */
@NullMarked
package dev.ringmark.cli;

import org.jspecify.annotations.NullMarked;
