/** Says why the slowest spans were slow, in three passes: which they are, what happened during them, and what the owners of their locks did. Internal. */
@NullMarked
package dev.ringmark.analysis.explain;

import org.jspecify.annotations.NullMarked;
