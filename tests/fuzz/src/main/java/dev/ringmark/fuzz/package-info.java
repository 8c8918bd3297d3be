/** Jazzer targets for all that parses what a user gives. {@code tests/fuzz/run} runs them. */
@NullMarked
package dev.ringmark.fuzz;

import org.jspecify.annotations.NullMarked;
