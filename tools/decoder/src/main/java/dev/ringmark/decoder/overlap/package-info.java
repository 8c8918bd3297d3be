/**
 * Gives each event and loss once, although snapshots, copies and cuts of one recording repeat them. It compares the times
 * that are stored ("cycles"), since those traces may differ in their clocks' offsets. Internal.
 */
@NullMarked
package dev.ringmark.decoder.overlap;

import org.jspecify.annotations.NullMarked;
