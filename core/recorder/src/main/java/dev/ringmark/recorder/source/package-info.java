/** How the agent adds its own events to a recording that asks for them. Internal. */
@NullMarked
package dev.ringmark.recorder.source;

import org.jspecify.annotations.NullMarked;
