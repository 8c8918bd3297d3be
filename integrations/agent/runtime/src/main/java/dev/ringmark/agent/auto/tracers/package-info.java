/** Other tracers in the same JVM, whose trace ids requests take. Internal. */
@NullMarked
package dev.ringmark.agent.auto.tracers;

import org.jspecify.annotations.NullMarked;
