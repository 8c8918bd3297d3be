/** A small shop over HTTP that uses each kind of instrumentation. {@code ringmark demo} records it. */
@NullMarked
package dev.ringmark.example.shop;

import org.jspecify.annotations.NullMarked;
