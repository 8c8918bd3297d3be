/** Records OpenTelemetry's spans, and makes its trace id Ringmark's request context. */
@NullMarked
package dev.ringmark.opentelemetry;

import org.jspecify.annotations.NullMarked;
