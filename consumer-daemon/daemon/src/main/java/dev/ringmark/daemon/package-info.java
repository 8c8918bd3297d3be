/** The daemon, which consumes the named recordings of a run directory. Internal. */
@NullMarked
package dev.ringmark.daemon;

import org.jspecify.annotations.NullMarked;
