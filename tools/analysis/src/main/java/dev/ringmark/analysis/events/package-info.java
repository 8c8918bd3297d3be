/** The events whose fields have a meaning to the tools: log messages, and what the JVM reports. Internal. */
@NullMarked
package dev.ringmark.analysis.events;

import org.jspecify.annotations.NullMarked;
