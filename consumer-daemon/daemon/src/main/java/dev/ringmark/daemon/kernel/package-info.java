/** Reads what the kernel's scheduler does with a service's threads, and writes that to a recording's rings. Internal. */
@NullMarked
package dev.ringmark.daemon.kernel;

import org.jspecify.annotations.NullMarked;
