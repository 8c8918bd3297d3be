package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.CallTree;
import dev.ringmark.analysis.spans.Operation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Writes the call paths column by column, each before its callees, for the page's {@code paths.js}. */
final class PathData {
    private record Path(CallTree tree, int depth) {}

    private PathData() {}

    static void write(JsonGenerator json, CallPaths paths) throws IOException {
        List<Path> all = new ArrayList<>();
        ArrayDeque<Path> work = new ArrayDeque<>();
        paths.root().callees().forEach(tree -> work.push(new Path(tree, 0)));
        while (!work.isEmpty()) {
            Path path = work.pop();
            all.add(path);
            path.tree.callees().forEach(tree -> work.push(new Path(tree, path.depth + 1)));
        }
        Json.Numbering<Operation> used = new Json.Numbering<>();
        json.writeObjectFieldStart("paths");
        Json.array(json, "depth", all, path -> json.writeNumber(path.depth));
        Json.array(json, "name", all, path -> json.writeNumber(used.of(paths.operationOf(path.tree))));
        Json.array(json, "calls", all, path -> json.writeNumber(path.tree.calls()));
        Json.array(json, "total", all, path -> json.writeNumber(path.tree.totalNs()));
        Json.array(
                json,
                "names",
                used.all(),
                one -> json.writeString(Texts.name(one.name().text())));
        Json.array(json, "operations", used.all(), one -> json.writeString(Texts.operation(one.label())));
        json.writeEndObject();
    }
}
