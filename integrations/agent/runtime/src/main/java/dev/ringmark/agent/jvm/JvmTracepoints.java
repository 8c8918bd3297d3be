package dev.ringmark.agent.jvm;

import dev.ringmark.Attribute;
import dev.ringmark.Tracepoint;
import dev.ringmark.recorder.source.SourceTarget;

/** Defines the events of this package. */
final class JvmTracepoints {
    private JvmTracepoints() {}

    static <T extends Record> Tracepoint<T> define(
            SourceTarget target, String name, Class<T> type, String description) {
        return target.define(() -> Tracepoint.define("jvm:" + name, type, Attribute.description(description)));
    }
}
