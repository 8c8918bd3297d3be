/** The commands that list services, events and recordings. Internal. */
@NullMarked
package dev.ringmark.cli.inspect;

import org.jspecify.annotations.NullMarked;
