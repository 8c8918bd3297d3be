package dev.ringmark.cli.inspect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.daemon.services.LinuxJvm;
import dev.ringmark.daemon.services.ProcessList;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/** Shows JVMs and instances as one JSON object on one line. Scripts depend on its keys, so they never change. */
final class PsJson {
    private PsJson() {}

    static String of(List<ProcessList.Entry> jvms, RunningServices services, long nowMs) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            // Escapes the control characters above ASCII, which a terminal would interpret.
            json.setHighestNonEscapedChar(0x7E);
            json.writeStartObject();
            json.writeArrayFieldStart("instances");
            for (RunningService service : services.live()) {
                write(service, nowMs, json);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("jvms");
            for (ProcessList.Entry entry : jvms) {
                write(entry, nowMs, json);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("unreadable");
            for (RunningServices.Unreadable other : services.unreadable()) {
                json.writeStartObject();
                json.writeStringField("instance", other.directory().id());
                json.writeStringField("reason", other.reason());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeNumberField("dead_with_rings", services.deadWithRings().size());
            json.writeEndObject();
        }
        return text + "\n";
    }

    private static void write(ProcessList.Entry entry, long nowMs, JsonGenerator json) throws IOException {
        LinuxJvm jvm = entry.jvm();
        json.writeStartObject();
        json.writeNumberField("pid", jvm.process().pid());
        json.writeNumberField("uid", jvm.userId());
        json.writeStringField("service", jvm.service());
        json.writeStringField("main_class", jvm.mainClass().isEmpty() ? null : jvm.mainClass());
        json.writeStringField("jdk", jvm.version().isEmpty() ? null : jvm.version());
        json.writeStringField("obstacle", entry.obstacle());
        json.writeArrayFieldStart("instances");
        for (ProcessList.Instance instance : entry.instances()) {
            write(instance.service(), nowMs, json);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void write(RunningService service, long nowMs, JsonGenerator json) throws IOException {
        InstanceInfo info = service.info();
        json.writeStartObject();
        json.writeNumberField("pid", info.pid());
        json.writeStringField("service", info.service());
        json.writeObjectFieldStart("labels");
        for (String label : info.labels().split(",", -1)) {
            String[] parts = label.split("=", 2);
            if (parts.length == 2) {
                json.writeStringField(parts[0], parts[1]);
            }
        }
        json.writeEndObject();
        json.writeStringField("instance", info.id());
        json.writeBooleanField("agent", info.isAgent());
        json.writeStringField("host", info.host());
        json.writeStringField("release", info.release());
        json.writeNumberField("uptime_ms", Math.max(0, nowMs - info.startedMs()));
        json.writeArrayFieldStart("recordings");
        for (RecordingInfo recording : service.recordings()) {
            json.writeStartObject();
            json.writeStringField("name", recording.name());
            json.writeStringField("consumer", recording.drainer().label());
            json.writeStringField(
                    "when_full", recording.options().storage().whenFull().label());
            json.writeStringField("output", recording.output().toString());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
