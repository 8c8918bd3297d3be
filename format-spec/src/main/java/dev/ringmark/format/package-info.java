/** Event types, packet layout and metadata, as trace-format.md specifies them. Internal. */
@NullMarked
package dev.ringmark.format;

import org.jspecify.annotations.NullMarked;
