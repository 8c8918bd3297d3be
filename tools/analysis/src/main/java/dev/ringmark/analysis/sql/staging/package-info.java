/**
 * Hands rows to DuckDB as the simplest of Parquet files: flat, uncompressed and without statistics. DuckDB scans those in
 * parallel and in place, while its appender takes several times as long for a row as decoding the event does. Internal.
 */
@NullMarked
package dev.ringmark.analysis.sql.staging;

import org.jspecify.annotations.NullMarked;
