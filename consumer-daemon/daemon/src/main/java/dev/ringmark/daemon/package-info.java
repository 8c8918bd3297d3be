/** The consumer as a process of its own. Internal. */
@NullMarked
package dev.ringmark.daemon;

import org.jspecify.annotations.NullMarked;
