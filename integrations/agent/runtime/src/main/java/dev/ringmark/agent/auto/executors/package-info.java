/** Built-in probes that follow a request from thread to thread. Internal. */
@NullMarked
package dev.ringmark.agent.auto.executors;

import org.jspecify.annotations.NullMarked;
