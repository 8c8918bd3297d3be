/** The events of whole jars: finding them, their conflicts, and their changes between releases. Internal. */
@NullMarked
package dev.ringmark.eventlist.inventory;

import org.jspecify.annotations.NullMarked;
