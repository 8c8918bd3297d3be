/** Finds running services, and asks them what they have defined and what they record. Internal. */
@NullMarked
package dev.ringmark.daemon.services;

import org.jspecify.annotations.NullMarked;
