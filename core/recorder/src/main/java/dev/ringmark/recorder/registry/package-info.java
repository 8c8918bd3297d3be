/** Keeps the definitions, and routes each to the recordings and probes that select it. Internal. */
@NullMarked
package dev.ringmark.recorder.registry;

import org.jspecify.annotations.NullMarked;
