/** Code to probe. The agent leaves Ringmark's own packages alone. */
@NullMarked
package shop;

import org.jspecify.annotations.NullMarked;
