/** The commands that read finished traces. Internal. */
@NullMarked
package dev.ringmark.cli.read;

import org.jspecify.annotations.NullMarked;
