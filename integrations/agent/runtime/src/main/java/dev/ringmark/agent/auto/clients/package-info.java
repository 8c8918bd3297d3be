/** Built-in probes for HTTP clients. Internal. */
@NullMarked
package dev.ringmark.agent.auto.clients;

import org.jspecify.annotations.NullMarked;
