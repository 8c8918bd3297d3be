package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the runnable jar runs once it is unpacked behaves as the launcher script does. */
class JarLauncherIT {
    private static final String PRINT_THE_TOOLS_WORDS = "tr '\\0' '\\n' </proc/$PPID/cmdline";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theToolsGetTheScriptsOptionsAndThoseBeforeTheJar() throws Exception {
        List<String> script = optionsOf(sandbox.ringmark("record", "--", "sh", "-c", PRINT_THE_TOOLS_WORDS));
        List<String> jar = optionsOf(jar("record", "--", "sh", "-c", PRINT_THE_TOOLS_WORDS)
                .jvm("-Xmx99m")
                .env("JAVA_TOOL_OPTIONS", "-Xss3m"));

        assertThat(script).contains("record.options", "all.options");
        assertThat(jar)
                .startsWith(script.toArray(String[]::new))
                .endsWith("-Xmx99m")
                .doesNotContain("-Xss3m");
    }

    @Test
    void argumentsVariablesInputAndStatusPassThroughInTheCLocale() throws Exception {
        String program = "printf '%s|' \"$LC_ALL\" \"$JDK_JAVA_OPTIONS\" \"$@\"; cat; exit 42";
        Exit exit = jar("record", "--", "sh", "-c", program, "sh", "", "a+b %41 \"*\"", "@logs")
                .inScript("exec \"$@\" \"$(printf 'gr\\303\\266\\303\\237e')\"")
                .env("LC_ALL", "C")
                .env("JDK_JAVA_OPTIONS", "-XX:+UseG1GC")
                .start()
                .input("typed")
                .awaitExit();

        assertThat(exit.assertStatus(42).output()).isEqualTo("C|-XX:+UseG1GC||a+b %41 \"*\"|@logs|größe|typed");
    }

    @Test
    void itTakesTheCallersCollectorAndDescriptors() throws Exception {
        sandbox.java(Counting.class, 1).recordingItself().run().assertSilent();

        Exit exit = jar("report", sandbox.output(), "-o", "/dev/fd/9")
                .jvm("-XX:+UseG1GC")
                .inScript("\"$@\" 9>&1 >/dev/null | cat")
                .run();

        assertThat(exit.output()).as("%s", exit.errors()).contains("<title>traces", "</html>");
    }

    @Test
    void ctrlCReachesARecordedProgramOnce() throws Exception {
        CtrlC.assertReachesTheProgramOnce(sandbox, jar());
    }

    @Test
    void sigtermStopsTheDaemonCleanlyAndSigkillLeavesNoneBehind() throws Exception {
        Child stopped = startDaemon();
        stopped.signal("TERM");
        stopped.awaitExit().assertStatus(0);

        Child killed = startDaemon();
        ProcessHandle tools = ProcessHandle.of(killed.pid())
                .flatMap(launcher -> launcher.children().findFirst())
                .orElseThrow();
        try {
            killed.signal("KILL");
            Patience.await("the end of the tools' JVM").until(() -> hasEnded(tools));
        } finally {
            tools.destroyForcibly();
        }
    }

    /** An orphan stays a zombie where process 1 reaps none. */
    private static boolean hasEnded(ProcessHandle process) {
        return process.info().command().isEmpty();
    }

    private Child startDaemon() throws IOException {
        Child daemon = jar("daemon").under("env", "--default-signal").start();
        daemon.awaitMessage(sandbox.runDirectory().toString());
        return daemon;
    }

    private static List<String> optionsOf(Command record) throws IOException, InterruptedException {
        return record.run()
                .assertStatus(0)
                .output()
                .lines()
                .takeWhile(word -> !word.equals("-jar"))
                .filter(word -> word.matches("@.*|-X(?!X:SharedArchiveFile).*"))
                .map(word -> word.replaceFirst("^@.*/", ""))
                .toList();
    }

    private Command jar(Object... arguments) {
        String tools = Product.LIB.resolve("tools/ringmark-cli.jar").toString();
        return sandbox.command(arguments).under(Product.java(), "-cp", tools, "dev.ringmark.cli.launch.JarLauncher");
    }
}
