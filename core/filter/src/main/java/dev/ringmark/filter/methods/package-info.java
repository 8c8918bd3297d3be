/** The language in which a recording selects methods to probe. Internal. */
@NullMarked
package dev.ringmark.filter.methods;

import org.jspecify.annotations.NullMarked;
