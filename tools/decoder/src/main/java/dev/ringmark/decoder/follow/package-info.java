/** Notices new traces and packets while they are being written. Internal. */
@NullMarked
package dev.ringmark.decoder.follow;

import org.jspecify.annotations.NullMarked;
