/** Reads class files, and weaves calls of the bridge into their methods. Internal. */
@NullMarked
package dev.ringmark.agent.weaving;

import org.jspecify.annotations.NullMarked;
