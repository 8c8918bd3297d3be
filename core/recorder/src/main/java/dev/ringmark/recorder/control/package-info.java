/** Starts and stops recordings, for requests from outside and for the service itself. Internal. */
@NullMarked
package dev.ringmark.recorder.control;

import org.jspecify.annotations.NullMarked;
