/** Writes compressed stream files. The zstd library itself is in the tools, and never in a service. */
@NullMarked
package dev.ringmark.consumer.zstd;

import org.jspecify.annotations.NullMarked;
