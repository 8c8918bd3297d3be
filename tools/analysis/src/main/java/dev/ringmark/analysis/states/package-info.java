/** Turns the kernel's context switches into the states of threads over time. */
@NullMarked
package dev.ringmark.analysis.states;

import org.jspecify.annotations.NullMarked;
