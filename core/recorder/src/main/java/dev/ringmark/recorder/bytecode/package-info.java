/** As much of a class file as the generated writers need, which keeps a bytecode library out of the service. Internal. */
@NullMarked
package dev.ringmark.recorder.bytecode;

import org.jspecify.annotations.NullMarked;
