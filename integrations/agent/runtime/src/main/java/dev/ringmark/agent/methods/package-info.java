/** Weaves probes into the methods that a recording selects, and takes them out again. Internal. */
@NullMarked
package dev.ringmark.agent.methods;

import org.jspecify.annotations.NullMarked;
