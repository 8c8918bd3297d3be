/** How the agent adds events of its own making to a recording that asks for them. Internal. */
@NullMarked
package dev.ringmark.recorder.source;

import org.jspecify.annotations.NullMarked;
