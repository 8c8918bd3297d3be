/** Keeps a directory of Parquet files in step with traces that keep coming. Internal. */
@NullMarked
package dev.ringmark.analysis.dataset;

import org.jspecify.annotations.NullMarked;
