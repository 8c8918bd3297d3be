/** The handler for {@code java.util.logging}. */
@NullMarked
package dev.ringmark.jul;

import org.jspecify.annotations.NullMarked;
