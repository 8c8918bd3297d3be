/** The probe and its module. Internal: it may change in any release. */
@NullMarked
package dev.ringmark.histogram.internal;

import org.jspecify.annotations.NullMarked;
