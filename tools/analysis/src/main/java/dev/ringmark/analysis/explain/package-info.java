/** Says why the slowest spans were slow. One pass finds them and one what happened during them. Further ones follow their calls to other services, and find who held their locks and pools. Internal. */
@NullMarked
package dev.ringmark.analysis.explain;

import org.jspecify.annotations.NullMarked;
