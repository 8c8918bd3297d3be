/** Benchmarks, each beside its peer. docs/performance.md gives the method. */
@NullMarked
package dev.ringmark.bench;

import org.jspecify.annotations.NullMarked;
