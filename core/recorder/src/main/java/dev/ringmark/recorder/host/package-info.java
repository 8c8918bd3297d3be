/** The recorder's dealings with the service: its settings, standard error, callbacks, interrupts and exit. Internal. */
@NullMarked
package dev.ringmark.recorder.host;

import org.jspecify.annotations.NullMarked;
