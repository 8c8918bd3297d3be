/** Parses TSDL, the metadata language of CTF 1.8. Internal. */
@NullMarked
package dev.ringmark.decoder.tsdl;

import org.jspecify.annotations.NullMarked;
