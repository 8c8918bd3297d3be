/** Which components of a record are stored, and how. The recorder and the compiler plug-in share it. Internal. */
@NullMarked
package dev.ringmark.format.tracepoint;

import org.jspecify.annotations.NullMarked;
