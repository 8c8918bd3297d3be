/** Recording from inside the service: see {@link dev.ringmark.recording.Recording}. */
@NullMarked
package dev.ringmark.recording;

import org.jspecify.annotations.NullMarked;
