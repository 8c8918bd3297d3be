/** Starts the agent's own instance of Ringmark. Internal. */
@NullMarked
package dev.ringmark.agent.runtime;

import org.jspecify.annotations.NullMarked;
