/** Built-in probes for JDBC drivers and connection pools. Internal. */
@NullMarked
package dev.ringmark.agent.auto.jdbc;

import org.jspecify.annotations.NullMarked;
