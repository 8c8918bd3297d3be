/** The daemon's config file. Internal. */
@NullMarked
package dev.ringmark.daemon.config;

import org.jspecify.annotations.NullMarked;
