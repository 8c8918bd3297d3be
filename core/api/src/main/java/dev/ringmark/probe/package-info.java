/** Probes that are compiled apart from the service: start with {@link dev.ringmark.probe.Probes}. */
@NullMarked
package dev.ringmark.probe;

import org.jspecify.annotations.NullMarked;
