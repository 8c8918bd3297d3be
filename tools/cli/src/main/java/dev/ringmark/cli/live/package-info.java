/** The commands that show events as they happen. Internal. */
@NullMarked
package dev.ringmark.cli.live;

import org.jspecify.annotations.NullMarked;
