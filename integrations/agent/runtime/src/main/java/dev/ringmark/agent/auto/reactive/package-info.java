/** Built-in probes for WebFlux and gRPC. Internal. */
@NullMarked
package dev.ringmark.agent.auto.reactive;

import org.jspecify.annotations.NullMarked;
