/** Files as another process sees them, used with that process's rights. Internal. */
@NullMarked
package dev.ringmark.daemon.view;

import org.jspecify.annotations.NullMarked;
