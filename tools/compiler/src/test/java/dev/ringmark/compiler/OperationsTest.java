package dev.ringmark.compiler;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code Attribute.operation}. */
class OperationsTest {
    @Test
    void aFieldThatTheRecorderWouldRefuseIsAnError(@TempDir Path root) throws IOException {
        new Project(root).source("p.A", """
                class A {
                    record R(String sql, int[] ids, Thread owner) {}
                    static final String TYPO = "rout";
                    static final Attribute BY_TABLE = operation("table");
                    void run(String text, String[] names, Attribute any) {
                        Marker.define("a", "path %s",
                                operation("path", TYPO), // the operation names "rout", but the recorded fields that hold a single value are [path, route]
                                result("route %s"));
                        Marker.define("a", "path %s", BY_TABLE); // the operation names "table"
                        Marker.define("a", "path %s", operation(text, "pth")); // the operation names "pth"
                        Marker.define("a", "path %s", operation(new String[] {"pth"})); // the operation names "pth"
                        Marker.define("a", "path %s", operation("path", null)); // the operation is null
                        Tracepoint.define("t", R.class, operation("ids")); // a single value are [sql]
                        Tracepoint.define("t", R.class, operation("owner")); // the operation names "owner"

                        Marker.define("b", "path %s", operation("route", "path_2"), result("route %s path %s"));
                        Marker.define("c", "path %s", operation("pth"), operation("path"));
                        Marker.define("d", "path %s", operation(names), operation());
                        Marker.define("e", "", operation("route"), result(text));
                        Marker.define("f", text, operation("route"));
                        Marker.define("g", "", operation("route"), any, result("status %d"));
                        Tracepoint.define("h", R.class, operation("sql"));
                    }
                }
                """).assertCompiles("p.A");
    }
}
