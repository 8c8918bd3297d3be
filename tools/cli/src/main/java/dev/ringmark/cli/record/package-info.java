/** The commands that start, change, stop and move recordings. Internal. */
@NullMarked
package dev.ringmark.cli.record;

import org.jspecify.annotations.NullMarked;
