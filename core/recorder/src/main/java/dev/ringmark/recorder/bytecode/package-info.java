/** A minimal class file writer for the generated writers, so that the service needs no bytecode library. Internal. */
@NullMarked
package dev.ringmark.recorder.bytecode;

import org.jspecify.annotations.NullMarked;
