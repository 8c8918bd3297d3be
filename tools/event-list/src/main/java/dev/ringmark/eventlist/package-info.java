/** The event list of one class, as format-spec/event-list.md specifies it. Internal. */
@NullMarked
package dev.ringmark.eventlist;

import org.jspecify.annotations.NullMarked;
