package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program behaves under {@code ringmark record} as it does without. */
class RecordPassThroughIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void inputOutputErrorsAndStatusPassThrough() throws Exception {
        Exit exit = sandbox.java(Echo.class, 42)
                .recorded()
                .start()
                .input("one\ntwo")
                .awaitExit();

        assertThat(exit.assertStatus(42).output()).isEqualTo("one\ntwo");
        assertThat(exit.messages()).containsExactly("the program's own error");
        assertThat(sandbox.read().only("echo:copied").values()).containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource({"TERM, 143", "INT, 130", "HUP, 129"})
    void aSignalReachesTheProgramAndItsTraceIsFinished(String signal, int status) throws Exception {
        // A build that runs in the background or under nohup would hand down its ignoring of these.
        assumeTrue(sandbox.command("env", "--default-signal", "true").run().status() == 0, "env cannot reset signals");
        Child record = sandbox.java(Counting.class, 10, "end")
                .recorded()
                .under("env", "--default-signal")
                .start();
        Child.Pause program = record.awaitPause("end");

        record.signal(signal);

        assertThat(record.awaitExit().assertStatus(status).summary().events()).isEqualTo(10);
        assertThat(program.process().isAlive()).isFalse();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(10));
    }

    @Test
    void argumentsKeepTheirBytesAndTheProgramItsLocaleInTheCLocale() throws Exception {
        // The shell makes the bytes, because this JVM may itself be in the C locale.
        Exit exit = sandbox.command("", "two words", "@logs", "-o", "--help")
                .inScript("printf '%s|' \"$LC_ALL\" \"$@\"")
                .recorded()
                .inScript("exec \"$@\" \"$(printf 'gr\\303\\266\\303\\237e \\360\\237\\230\\200')\"")
                .env("LC_ALL", "C")
                .run();

        assertThat(exit.assertStatus(0).output()).isEqualTo("C||two words|@logs|-o|--help|größe 😀|");
    }

    @Test
    void theProgramGetsTheCallersVariablesAndTheRecorderNoneOfItsJvmOptions() throws Exception {
        Exit exit = sandbox.command("env")
                .recorded()
                .env("spring.profiles.active", "prod")
                .env("JAVA_TOOL_OPTIONS", "-javaagent:for-the-program.jar")
                .env("LC_ALL", "xx_NOT.INSTALLED")
                .run();

        assertThat(exit.assertStatus(0).output().lines())
                .contains(
                        "spring.profiles.active=prod",
                        "JAVA_TOOL_OPTIONS=-javaagent:for-the-program.jar",
                        "LC_ALL=xx_NOT.INSTALLED")
                .noneMatch(variable -> variable.startsWith("RINGMARK_CALLER"));
    }

    @Test
    void theOtherCommandsTakeTheCallersCollector() throws Exception {
        Exit exit = sandbox.ringmark("classpath")
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .run();

        assertThat(exit.assertStatus(0).output()).contains("ringmark.jar");
    }

    @Test
    void killingTheProgramLosesNoEventWhoseCallReturned() throws Exception {
        Child record = sandbox.java(SelfReporting.class).recorded().start();
        Child.Pause program = record.awaitPause("writing");
        record.awaitOutput("returned=2000\n");

        program.process().destroyForcibly();

        Exit exit = record.awaitExit().assertStatus(128 + 9);
        Trace trace = sandbox.read();
        // The kill may fall between a call and its report.
        assertThat(trace.totals().events()).isBetween(exit.number("returned"), exit.number("returned") + 1);
        Trace.assertCountsUp(trace.events(), 1);
        assertThat(trace.losses()).isEmpty();
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    static final class Echo {
        static final Marker COPIED = Marker.define("echo:copied", "bytes %d");

        public static void main(String[] args) throws IOException {
            COPIED.mark(System.in.transferTo(System.out));
            System.out.flush();
            System.err.println("the program's own error");
            System.exit(Integer.parseInt(args[0]));
        }
    }

    /** Keeps writing, and reports each call as soon as it has returned. */
    static final class SelfReporting {
        public static void main(String[] args) throws IOException {
            Program.startWriters(1, writer -> {
                for (int n = 1; n <= 500_000; n++) {
                    Counting.COUNT.mark(n);
                    // One write, so that the kill cannot cut a line.
                    System.out.print("returned=" + n + "\n");
                }
            });
            Program.pause("writing");
        }
    }
}
