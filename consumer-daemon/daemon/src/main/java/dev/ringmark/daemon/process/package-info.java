/** What Linux tells about other processes, and the calls of its C library that Java lacks. Internal. */
@NullMarked
package dev.ringmark.daemon.process;

import org.jspecify.annotations.NullMarked;
