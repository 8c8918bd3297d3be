/** The service of the tutorial. */
@NullMarked
package dev.ringmark.example.bookshop;

import org.jspecify.annotations.NullMarked;
