/** The appender for Logback. */
@NullMarked
package dev.ringmark.logback;

import org.jspecify.annotations.NullMarked;
