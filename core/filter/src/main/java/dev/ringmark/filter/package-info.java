/** The filter language: parsing, checking against event types, and comparing values. Internal. */
@NullMarked
package dev.ringmark.filter;

import org.jspecify.annotations.NullMarked;
