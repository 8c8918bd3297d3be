/** Finishing, on request, the traces that dead processes left. Internal. */
@NullMarked
package dev.ringmark.daemon.recover;

import org.jspecify.annotations.NullMarked;
