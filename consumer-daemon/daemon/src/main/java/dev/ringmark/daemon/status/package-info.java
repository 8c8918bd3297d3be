/** What a run directory says about its recordings, read without disturbing them. Internal. */
@NullMarked
package dev.ringmark.daemon.status;

import org.jspecify.annotations.NullMarked;
