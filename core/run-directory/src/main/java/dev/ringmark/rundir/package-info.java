/** The run directory, through which services and consumers find each other. Internal. */
@NullMarked
package dev.ringmark.rundir;

import org.jspecify.annotations.NullMarked;
