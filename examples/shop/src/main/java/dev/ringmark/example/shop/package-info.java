/** A small shop over HTTP that carries markers. {@code ringmark demo} records it. */
@NullMarked
package dev.ringmark.example.shop;

import org.jspecify.annotations.NullMarked;
