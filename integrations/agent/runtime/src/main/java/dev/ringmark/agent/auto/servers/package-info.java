/** Built-in probes for servlet containers, their frameworks and the JDK's server. Internal. */
@NullMarked
package dev.ringmark.agent.auto.servers;

import org.jspecify.annotations.NullMarked;
