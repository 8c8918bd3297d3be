/** What both ends of a link to a relay share: frames, addresses and credentials. Internal. */
@NullMarked
package dev.ringmark.relay.protocol;

import org.jspecify.annotations.NullMarked;
