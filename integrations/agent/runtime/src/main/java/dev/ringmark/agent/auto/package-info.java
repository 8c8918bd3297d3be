/** The machinery of the built-in probes: {@link dev.ringmark.agent.auto.Library} says how to add one. Internal. */
@NullMarked
package dev.ringmark.agent.auto;

import org.jspecify.annotations.NullMarked;
