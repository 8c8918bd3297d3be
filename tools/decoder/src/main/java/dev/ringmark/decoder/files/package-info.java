/** Finds the files of traces, and reads their bits. Internal. */
@NullMarked
package dev.ringmark.decoder.files;

import org.jspecify.annotations.NullMarked;
