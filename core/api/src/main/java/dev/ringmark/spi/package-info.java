/** How markers reach the recorder. Internal: it may change in any release. */
@NullMarked
package dev.ringmark.spi;

import org.jspecify.annotations.NullMarked;
