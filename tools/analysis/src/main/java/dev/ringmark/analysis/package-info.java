/** What the tools that read a cursor share. All their output is UTF-8. Internal. */
@NullMarked
package dev.ringmark.analysis;

import org.jspecify.annotations.NullMarked;
