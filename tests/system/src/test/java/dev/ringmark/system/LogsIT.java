package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.ThreadContext;
import org.apache.logging.log4j.message.StringMapMessage;
import org.apache.logging.log4j.util.StringBuilderFormattable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The three appenders, set up by their libraries' own files. What print formats is held against what those format. */
class LogsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    interface Log {
        void info(String template, Object... arguments);
    }

    static void logAnchored(Log log) {
        log.info("nothing {} to fill");
        log.info("id {} qty {}", Long.MIN_VALUE, 2);
        log.info("{}", "one");
        log.info("{} and {}", 1.5, "é\n€");
        log.info("{} {} {} {} {}", 0.1f, true, 'c', null, new int[] {1, 2});
        log.info("too few {} {}", (short) 1);
        log.info("literal \\{} then {} and C:\\\\{}", 1, 2);
        log.info("{} ".repeat(20), IntStream.range(0, 20).boxed().toArray());
        StringBuilder changing = new StringBuilder("before");
        log.info("it was {}", changing);
        changing.append(" after");
    }

    /** A secret that shows itself only to those who call {@code toString}. */
    record Card(String number) implements StringBuilderFormattable {
        @Override
        public void formatTo(StringBuilder text) {
            text.append("****");
        }
    }

    static Exception failure() {
        Exception failure = new IllegalStateException("outer", new IOException("inner"));
        failure.addSuppressed(new IOException("while closing"));
        return failure;
    }

    public static final class Logback {
        public static void main(String[] args) {
            org.slf4j.Logger log = LoggerFactory.getLogger("shop");
            logAnchored(log::info);
            RandomMessages.log(log::info, List.of("{}"));
            log.debug("only on request");
            MDC.put("user", "ada");
            log.error("order {} failed", 7, failure());
        }
    }

    public static final class Log4j {
        public static void main(String[] args) {
            org.apache.logging.log4j.Logger log = LogManager.getLogger("shop");
            logAnchored(log::info);
            log.info((Object) "an object with {}");
            log.info(new StringMapMessage().with("k", "{}"));
            LogManager.getFormatterLogger("printf").info("%04d {}", 7);
            RandomMessages.log(log::info, List.of("{}"), new Card("secret"), List.of(new Card("secret")));
            log.debug("only on request");
            ThreadContext.put("user", "ada");
            log.error("order {} failed", 7, failure());
        }
    }

    public static final class Jul {
        public static void main(String[] args) {
            java.util.logging.Logger log = java.util.logging.Logger.getLogger("shop");
            log.info("it's {0} without arguments");
            log.log(Level.INFO, "id {1} qty {0} it''s", new Object[] {1234567, "x"});
            log.log(Level.INFO, "{0,number,#.##} {1,choice,0#none|1#one}", new Object[] {2.345678, 1});
            log.log(Level.INFO, "{0,date,yyyy} {1}", new Object[] {
                java.util.Date.from(Instant.parse("2026-06-01T00:00:00Z")), 0.5f
            });
            log.log(Level.INFO, "broken {0", 1);
            RandomMessages.log(
                    (template, arguments) -> log.log(Level.INFO, template, arguments),
                    List.of("{0}", "{1}", "{3}", "{0,number}", "''"));
            log.fine("only on request");
            log.log(Level.SEVERE, "order failed", failure());
        }
    }

    @Test
    void logback() throws Exception {
        Path configuration = Files.writeString(sandbox.directory().resolve("logback.xml"), """
                <configuration>
                  <appender name="trace" class="dev.ringmark.logback.RingmarkAppender"/>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%m%nopex;%n</pattern></encoder>
                  </appender>
                  <root level="debug"><appender-ref ref="trace"/><appender-ref ref="out"/></root>
                </configuration>""");

        Exit exit = java(Logback.class, "logback", "logback-|slf4j-api", "-Dlogback.configurationFile=" + configuration)
                .run();

        assertSameMessages(exit);
        assertArgumentsAndContext();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void log4j(boolean reusesEvents) throws Exception {
        Path configuration = Files.writeString(sandbox.directory().resolve("log4j2.xml"), """
                <Configuration>
                  <Appenders>
                    <Ringmark name="trace"/>
                    <Console name="out"><PatternLayout pattern="%m;%n" alwaysWriteExceptions="false"/></Console>
                  </Appenders>
                  <Loggers><Root level="debug"><AppenderRef ref="trace"/><AppenderRef ref="out"/></Root></Loggers>
                </Configuration>""");

        Exit exit = java(
                        Log4j.class,
                        "log4j",
                        "log4j-",
                        "-Dlog4j2.configurationFile=" + configuration,
                        "-Dlog4j2.enableThreadlocals=" + reusesEvents)
                .run();

        assertSameMessages(exit);
        assertArgumentsAndContext();
    }

    @Test
    void javaUtilLogging() throws Exception {
        Path configuration = Files.writeString(sandbox.directory().resolve("logging.properties"), """
                shop.level = ALL
                shop.handlers = dev.ringmark.jul.RingmarkHandler, java.util.logging.FileHandler
                java.util.logging.FileHandler.pattern = out.log
                java.util.logging.FileHandler.formatter = java.util.logging.SimpleFormatter
                java.util.logging.SimpleFormatter.format = %5$s;%n
                """);

        java(Jul.class, "jul", "none", "-Djava.util.logging.config.file=" + configuration)
                .run()
                .assertClean();

        assertSameMessages(Files.readString(sandbox.directory().resolve("out.log")));
        Trace trace = sandbox.read();
        assertThat(trace.events().get(1).values()).containsExactly("shop", "id {1} qty {0} it''s", 1234567L, "x");
        assertThat(trace.only("log:error").fields().get("thrown"))
                .asString()
                .contains("Caused by: java.io.IOException: inner");
    }

    @Test
    void anOlderLogbackWorks() throws Exception {
        Path configuration = quietLogback();
        String classPath = String.join(
                File.pathSeparator,
                Product.serviceClassPath(),
                Product.LIB + "/integrations/ringmark-logback.jar",
                Product.TEST_CLASSES.toString(),
                Product.TEST_CLASSES.resolveSibling("logback-1.2") + "/*");

        sandbox.command(
                        Product.java(),
                        "-cp",
                        classPath,
                        "-Dlogback.configurationFile=" + configuration,
                        Throwing.class.getName(),
                        "logback")
                .recorded()
                .run()
                .assertStatus(0);

        assertThat(sandbox.read().names()).hasSize(Throwing.MESSAGES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"logback", "log4j", "jul"})
    void whatAnArgumentThrowsStaysOutOfTheService(String library) throws Exception {
        Path logback = quietLogback();
        Path log4j = Files.writeString(sandbox.directory().resolve("log4j2.xml"), """
                <Configuration>
                  <Appenders><Ringmark name="trace"/></Appenders>
                  <Loggers><Root level="info"><AppenderRef ref="trace"/></Root></Loggers>
                </Configuration>""");
        Path jul = Files.writeString(
                sandbox.directory().resolve("logging.properties"), "handlers = dev.ringmark.jul.RingmarkHandler");

        Libraries.java(sandbox, Throwing.class, library, "logback-|slf4j-api|log4j-")
                .jvm(
                        "-Dlogback.configurationFile=" + logback,
                        "-Dlog4j2.configurationFile=" + log4j,
                        "-Djava.util.logging.config.file=" + jul)
                .inScript("exec \"$@\" " + library)
                .recorded()
                .run()
                .assertStatus(0);

        assertThat(sandbox.read().totals()).isEqualTo(Totals.lossless(Throwing.MESSAGES));
    }

    private Path quietLogback() throws IOException {
        return Files.writeString(sandbox.directory().resolve("logback.xml"), """
                <configuration>
                  <appender name="trace" class="dev.ringmark.logback.RingmarkAppender"/>
                  <root level="info"><appender-ref ref="trace"/></root>
                </configuration>""");
    }

    public static final class Throwing {
        static final int MESSAGES = 6;

        public static void main(String[] args) {
            Log log = switch (args[0]) {
                case "logback" -> LoggerFactory.getLogger("shop")::info;
                case "log4j" ->
                    (template, arguments) -> LogManager.getLogger("shop").info(template, arguments);
                default ->
                    (template, arguments) ->
                            java.util.logging.Logger.getLogger("shop").log(Level.INFO, template, arguments);
            };
            for (Throwable failure : List.of(new AssertionError(), new IOException(), new OutOfMemoryError())) {
                Object argument = new Object() {
                    @Override
                    public String toString() {
                        return Throwing.<RuntimeException>sneak(failure);
                    }
                };
                String anchor = args[0].equals("jul") ? "{0} " : "{} ";
                log.info(anchor, argument);
                log.info(anchor.repeat(20), Collections.nCopies(20, argument).toArray());
            }
        }

        @SuppressWarnings("unchecked") // As Kotlin and Lombok throw checked exceptions.
        private static <E extends Throwable> String sneak(Throwable failure) throws E {
            throw (E) failure;
        }
    }

    private void assertSameMessages(Exit exit) throws Exception {
        assertSameMessages(exit.assertClean().output());
    }

    private void assertSameMessages(String theirs) throws Exception {
        StringBuilder ours = new StringBuilder();
        for (String line : print("--format", "json").lines().toList()) {
            ours.append(new ObjectMapper().readTree(line).get("message").textValue())
                    .append(";\n");
        }
        assertThat(theirs).contains("only on request;\n");
        assertThat(ours.toString()).isEqualTo(theirs.replace("only on request;\n", ""));
    }

    private void assertArgumentsAndContext() throws Exception {
        assertThat(sandbox.read().events().get(1).fields().toString())
                .isEqualTo("{logger=shop, template=id {} qty {}, arg1=-9223372036854775808, arg2=2}");
        assertThat(print("--filter", "arg1 == 7", "-e", "log:error"))
                .contains(
                        " main log:error shop: order 7 failed {user=ada}\n    java.lang.IllegalStateException: outer\n        at ")
                .contains(
                        "\n    Caused by: java.io.IOException: inner\n",
                        "Suppressed: java.io.IOException: while closing\n");
        assertThat(print("--format", "json")).doesNotContain("secret");
        assertThat(print()).contains("shop: 1.5 and é\\n€\n");
        assertThat(print("--format", "csv", "-e", "log:error")).contains(",message,", "order 7 failed");
        assertThat(sandbox.tool(
                                "sql",
                                sandbox.output(),
                                "select count(*) from \"log:info\" where template = 'it was {}'",
                                "--format",
                                "csv")
                        .run()
                        .assertStatus(0)
                        .output())
                .endsWith("\n1\n");
    }

    private String print(String... options) throws Exception {
        return sandbox.tool(Stream.concat(Stream.of("print", sandbox.output()), Stream.of(options))
                        .toArray())
                .run()
                .assertStatus(0)
                .output();
    }

    private Command java(Class<?> program, String integration, String libraries, String... options) throws Exception {
        return Libraries.java(sandbox, program, integration, libraries)
                .jvm(options)
                .recorded();
    }
}
