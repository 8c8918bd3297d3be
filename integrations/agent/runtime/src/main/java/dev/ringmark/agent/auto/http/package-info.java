/** The spans of HTTP and gRPC calls, whichever library serves or makes them. Internal. */
@NullMarked
package dev.ringmark.agent.auto.http;

import org.jspecify.annotations.NullMarked;
