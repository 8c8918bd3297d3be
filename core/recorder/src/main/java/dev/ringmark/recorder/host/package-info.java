/** The recorder's interface to the host service: settings, standard error, callbacks, interrupts and exit. Internal. */
@NullMarked
package dev.ringmark.recorder.host;

import org.jspecify.annotations.NullMarked;
