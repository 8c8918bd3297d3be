/** The relay, which receives traces from many hosts. Internal. */
@NullMarked
package dev.ringmark.relay.receive;

import org.jspecify.annotations.NullMarked;
