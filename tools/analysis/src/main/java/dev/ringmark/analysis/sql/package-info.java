/** Traces as tables of an embedded DuckDB, and queries over them. Internal. */
@NullMarked
package dev.ringmark.analysis.sql;

import org.jspecify.annotations.NullMarked;
