package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/** A directory in which the manual's commands find what they name, with its service running. */
final class ManualStage {
    private static final String SHOP = """
            package com.shop;
            import dev.ringmark.*;
            public class Cart {
                static final Marker ORDER = Marker.define("shop:order", "id %d qty %d symbol %s");
                static final Marker SEARCH = Marker.define("shop:search", "text %s");
                static final Marker QUERY = Marker.define("db:query", "table %s");
                static int checkout(int id) throws Exception {
                    try (Span span = QUERY.span("orders")) { Thread.sleep(20); }
                    ORDER.mark(id, 101 + id % 7, "ABC");
                    SEARCH.mark("tea");
                    return id;
                }
                public static void main(String[] args) throws Exception {
                    for (int id = 0; id < (args.length == 0 ? 5 : 9000); id++) {
                        checkout(id);
                        if (id == 0) System.out.println("open");
                    }
                }
            }
            """;

    /** The commands that go on until they are ended, with what they say once they work. */
    private static final Map<Pattern, String> ENDLESS = Map.of(
            Pattern.compile("ringmark daemon.*"), "daemon ready",
            Pattern.compile("ringmark relay .*"), "relay ready",
            Pattern.compile("ringmark tail [a-z]+"), "following",
            Pattern.compile("ringmark record (?!.*--duration).*--pid.*"), "recording ");

    private final Sandbox sandbox;
    private final List<Child> background = new ArrayList<>();
    private final String freePort;
    private Child shop;

    ManualStage(Sandbox sandbox) throws IOException {
        this.sandbox = sandbox;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            freePort = Integer.toString(probe.getLocalPort());
        }
        String hello = Manual.samples("README.md", "java").get(0).text();
        Files.writeString(sandbox.directory().resolve("Hello.java"), hello);
        Files.writeString(sandbox.directory().resolve("App.java"), hello.replace("Hello", "App"));
        Files.writeString(
                sandbox.directory().resolve("daemon.conf"),
                Manual.samples("docs/daemon.md", "ini")
                        .get(0)
                        .text()
                        .replace("/var/lib/ringmark/", "")
                        .replace("[orders]", "[configured]"));
        Files.writeString(sandbox.directory().resolve("hosts"), "127.0.0.1 localhost traces.example.com\n");
        packShop();
    }

    /** Fails unless it succeeds. One that would go on is left running if later ones need it, and otherwise interrupted. */
    void run(String written) throws IOException, InterruptedException {
        String line = written.replaceFirst("( &)?(\\s+# .*)?$", "").replace("./ringmark", "ringmark");
        if (line.contains("4242") || line.contains("--service shop") || line.contains("blackbox")) {
            startShop();
        }
        String script = line.replace("4242", shop == null ? "" : Long.toString(shop.pid()))
                .replace("--duration 30s", "--duration 300ms")
                .replace("--from 10:15:00", "--from +0s")
                .replace("0.0.0.0:7464", "localhost:0")
                .replace("--metrics 9757", "--metrics 0")
                .replace("7464", freePort)
                .replace(
                        "~/lttng-traces/kernel-20261225-101500",
                        "'" + Product.CHECKOUT + "/tests/released/1.0.0/traces'")
                .replaceFirst("^ringmark (top|tail) --.*", "$0 --duration 300ms");
        if (line.contains("0.0.0.0")) {
            // It takes the place of the first relay, on loopback.
            endBackground();
            script = script.replace("localhost:0", freePort);
        }
        Command command = sandbox.command("bash", "-ec", script.startsWith("ringmark ") ? "exec " + script : script)
                .env(
                        "PATH",
                        sandbox.directory().resolve("bin")
                                + File.pathSeparator
                                + Path.of(Product.java()).getParent()
                                + File.pathSeparator
                                + System.getenv("PATH"));
        for (Map.Entry<Pattern, String> endless : ENDLESS.entrySet()) {
            if (endless.getKey().matcher(line).matches()) {
                Child child = command.start();
                child.awaitMessage(endless.getValue());
                if (endless.getValue().endsWith("ready")) {
                    background.add(child);
                } else {
                    end(child);
                }
                return;
            }
        }
        Exit exit = command.run();
        assertThat(exit.status())
                .as("the status of %s, which said %s", written, exit.errors())
                .isZero();
        assertThat(exit.errors())
                .as(written)
                .noneMatch(said -> said.matches("ringmark: (no event|nothing was|.*cannot|.*matches no).*|WARNING.*"));
    }

    /** Leaves no trace half written. */
    void finish() throws IOException, InterruptedException {
        if (shop != null) {
            shop.signal("TERM");
            shop.awaitExit();
        }
        endBackground();
    }

    private void endBackground() throws IOException, InterruptedException {
        for (Child child : background) {
            end(child);
        }
        background.clear();
    }

    private static void end(Child child) throws IOException, InterruptedException {
        child.signal("TERM");
        child.awaitExit().assertStatus(0);
    }

    private void startShop() throws IOException {
        if (shop == null) {
            shop = sandbox.command(Product.java(), "-XX:TieredStopAtLevel=1", "-jar", "shop.jar", "long")
                    .env("RINGMARK_SERVICE", "shop")
                    .start();
            shop.awaitOutput("open");
        }
    }

    /** The names of the example resolve to loopback, and a page is opened by looking at it. */
    private void packShop() throws IOException {
        Path classes = Javac.compile(
                sandbox.directory().resolve("source"),
                Map.of("com/shop/Cart.java", SHOP),
                "-cp",
                Product.API_JAR.toString());
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "com.shop.Cart");
        manifest.getMainAttributes()
                .putValue(
                        "Class-Path",
                        Product.RECORDER_JAR.toUri() + " " + Product.API_JAR.toUri() + " " + classes.toUri());
        new JarOutputStream(Files.newOutputStream(sandbox.directory().resolve("shop.jar")), manifest).close();
        Path bin = Files.createDirectory(sandbox.directory().resolve("bin"));
        script(
                bin.resolve("ringmark"),
                "exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dsun.misc.unsafe.memory.access=allow -Djdk.net.hosts.file=hosts -jar '"
                        + Product.LIB + "/tools/ringmark-cli.jar' \"$@\"");
        script(bin.resolve("xdg-open"), "grep -qi '<html' \"$1\"");
    }

    /** By another process, since a file cannot be run while a concurrent fork of this one holds it open. */
    private void script(Path file, String line) throws IOException {
        sandbox.command("sh", "-c", "printf '#!/bin/sh\\n%s\\n' \"$2\" >\"$1\" && chmod +x \"$1\"", "sh", file, line)
                .start();
        Patience.await("the script").until(() -> Files.isExecutable(file));
    }
}
