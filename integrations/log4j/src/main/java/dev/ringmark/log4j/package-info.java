/** The appender for Log4j 2. */
@NullMarked
package dev.ringmark.log4j;

import org.jspecify.annotations.NullMarked;
