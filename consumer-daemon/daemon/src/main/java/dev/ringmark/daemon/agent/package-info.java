/** Getting the agent into a JVM. Internal. */
@NullMarked
package dev.ringmark.daemon.agent;

import org.jspecify.annotations.NullMarked;
