package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starts relays that write to a sandbox's output directory, and senders for them. */
record RelayRig(Sandbox sandbox) {
    private static final Pattern READY = Pattern.compile("relay ready on \\S+:(\\d+),");

    /** A relay that is ready. */
    record Running(Child child, int port) {}

    Command relay(Object... options) {
        List<Object> words = new ArrayList<>(List.of("relay", "--listen", "0", "-o", sandbox.output()));
        words.addAll(List.of(options));
        return sandbox.tool(words.toArray());
    }

    Running start(Object... options) throws IOException {
        Child child = relay(options).start();
        child.awaitMessage("; ");
        Matcher ready = READY.matcher(child.messages());
        assertThat(ready.find()).as(child.messages()).isTrue();
        return new Running(child, Integer.parseInt(ready.group(1)));
    }

    /** {@code record --to} around a program. */
    Command sending(Command program, Object to, String... options) {
        return program.under("--")
                .under(options)
                .under("record", "--to", to.toString())
                .under(
                        Product.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dsun.misc.unsafe.memory.access=allow",
                        "-jar",
                        Product.LIB + "/tools/ringmark-cli.jar");
    }

    void awaitNoSpools() {
        Patience.await("the end of all spools")
                .until(() -> DaemonRig.find(sandbox.runDirectory(), ".spool").isEmpty());
    }

    /** As {@code host/recording}. */
    List<String> recordings() {
        return DaemonRig.find(sandbox.output(), ".family").stream()
                .map(mark -> sandbox.output().relativize(mark).subpath(0, 2).toString())
                .distinct()
                .toList();
    }
}
