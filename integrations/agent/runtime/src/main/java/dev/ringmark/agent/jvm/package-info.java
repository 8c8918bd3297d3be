/** The JVM's own pauses and waits as events. Internal. */
@NullMarked
package dev.ringmark.agent.jvm;

import org.jspecify.annotations.NullMarked;
