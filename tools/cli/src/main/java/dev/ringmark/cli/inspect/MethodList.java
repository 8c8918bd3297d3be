package dev.ringmark.cli.inspect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.daemon.agent.MethodQuery;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Shows the methods that selectors match in a process. */
final class MethodList {
    private MethodList() {}

    /** Each class, with its methods below it. A span's name is shown where it is not the method's own. */
    static String text(List<MethodQuery.Method> methods) {
        List<String> lines = new ArrayList<>();
        String className = "";
        for (MethodQuery.Method method : methods) {
            if (!method.className().equals(className)) {
                className = method.className();
                lines.add(className);
            }
            lines.add("  " + method.name() + "(" + String.join(", ", method.parameters()) + ")"
                    + (method.span().equals(className + "::" + method.name()) ? "" : "  as " + method.span()));
        }
        return lines.stream().map(line -> Escapes.forTerminal(line) + "\n").collect(Collectors.joining());
    }

    static String json(List<MethodQuery.Method> methods) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            // Escapes the control characters above ASCII, which a terminal would interpret.
            json.setHighestNonEscapedChar(0x7E);
            json.writeStartObject();
            json.writeArrayFieldStart("methods");
            for (MethodQuery.Method method : methods) {
                json.writeStartObject();
                json.writeStringField("class", method.className());
                json.writeStringField("name", method.name());
                json.writeArrayFieldStart("parameters");
                for (String type : method.parameters()) {
                    json.writeString(type);
                }
                json.writeEndArray();
                json.writeStringField("span", method.span());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return text + "\n";
    }
}
