/** Parses the JSON metadata of CTF 2, as CTF2-SPEC-2.0 defines it. Internal. */
@NullMarked
package dev.ringmark.decoder.ctf2;

import org.jspecify.annotations.NullMarked;
