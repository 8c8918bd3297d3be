package dev.ringmark.system;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Programs that have no Ringmark on their class path. */
final class Unmarked {
    private Unmarked() {}

    static Command java(Sandbox sandbox, Class<?> program, Object... arguments) {
        return sandbox.command(arguments)
                .under(Product.java(), "-cp", Product.TEST_CLASSES.toString(), program.getName());
    }

    /** Returns once the recording has begun. */
    static Child attach(Sandbox sandbox, long pid, Path output, String... options) throws IOException {
        Child record = sandbox.tool(Stream.concat(Stream.of("record", "-o", output, "--pid", pid), Stream.of(options))
                        .toArray())
                .start();
        record.awaitMessage("ringmark: recording ");
        return record;
    }

    static Exit detach(Child record) throws IOException, InterruptedException {
        record.signal("INT");
        return record.awaitExit().assertStatus(0);
    }

    /** The beginnings and whole spans, which have the values. */
    static List<Event> calls(Trace trace, String name) {
        return trace.named(name).stream()
                .filter(event -> !event.phase().equals("end"))
                .toList();
    }

    /** In the order of their beginnings, without the package. */
    static List<String> callNames(Trace trace) {
        return trace.events().stream()
                .filter(event -> event.phase().equals("begin"))
                .map(event -> event.name().replace("com.shop.", ""))
                .toList();
    }
}
