/** A span processor and a context for OpenTelemetry's SDK. */
module dev.ringmark.opentelemetry {
    requires dev.ringmark;
    requires io.opentelemetry.api;
    requires io.opentelemetry.context;
    requires transitive io.opentelemetry.sdk.trace;

    exports dev.ringmark.opentelemetry;
}
