package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.Ledger;
import com.shop.Stores;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Selectors that name an interface or an abstract method. */
class ImplementationsIT {
    private static final String STORES =
            "Stores.Store::read{arg1}; Store::size{return}; Store::twice; Job{args}; java.util.zip.Checksum::reset";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachCallHasOneSpanHoweverItIsImplemented() throws Exception {
        Exit exit = stores().recorded(
                        "-m", STORES, "-m", "Unimplemented::execute*; Listener::hear; Liste*::hear; Overriding::size")
                .run();

        assertStores(exit);
        assertThat(String.join("\n", exit.messages()))
                .contains(
                        "in com.shop.Stores$Unimplemented it is abstract, and no class that implements it is loaded",
                        "only lambdas implement it; try com.shop.Stores::lambda$*",
                        "to match its implementations, name that type in full",
                        "it inherits size from com.shop.Stores$Plain")
                .doesNotContain("probed late", "not probed");
    }

    @Test
    void attachingLoadsNoClassAndReadsNoUnrelatedOne() throws Exception {
        Child service = stores("idle").start();
        Child.Pause pause = service.awaitPause("idle");
        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", STORES);
        String loaded = Files.readString(sandbox.directory().resolve("loaded.log"));
        pause.resume();
        Exit exit = service.awaitExit();
        record.awaitExit().assertStatus(0);

        assertThat(loaded).contains("Stores$Dormant ").doesNotContain("Stores$Wrapper ", "Stores$Job ");
        assertThat(exit.reported("files")).isEqualTo("[]");
        assertStores(exit);
    }

    @Test
    void aPreparedStatementOfH2BehindHikariHasOneSpanForEachCall() throws Exception {
        Child service = ledger("idle").start();
        Child.Pause pause = service.awaitPause("idle");
        Child record =
                Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "java.sql.PreparedStatement::execute*");
        pause.resume();

        assertThat(service.awaitExit().assertStatus(0).number("entries")).isEqualTo(3);
        record.awaitExit().assertStatus(0);
        Trace trace = sandbox.read();
        assertThat(calls(trace))
                .containsExactly(
                        "java.sql.PreparedStatement::executeUpdate []",
                        "java.sql.PreparedStatement::execute []",
                        "java.sql.PreparedStatement::executeBatch []",
                        "java.sql.PreparedStatement::executeQuery []");
        assertThat(failures(trace)).singleElement().asString().contains("IntegrityConstraintViolation");
    }

    @Test
    void theMostSpecificTypeNamesACallAndExcludingThePoolShowsTheDriver() throws Exception {
        ledger().recorded(
                        "-m",
                        "java.sql.Statement::execute*; java.sql.PreparedStatement::execute*{this.command.sql}",
                        "-m",
                        "!com.zaxxer.*; !java.sql.PreparedStatement::executeUpdate")
                .run()
                .assertStatus(0);

        assertThat(calls(sandbox.read()))
                .containsExactly(
                        "java.sql.Statement::execute []",
                        "java.sql.Statement::executeBatch []",
                        "java.sql.PreparedStatement::execute [insert into entries values (?)]",
                        "java.sql.PreparedStatement::executeBatch [insert into entries values (?)]",
                        "java.sql.PreparedStatement::executeQuery [select count(*) from entries]");
    }

    private void assertStores(Exit exit) throws Exception {
        Trace trace = sandbox.read();
        assertThat(exit.assertStatus(0).number("sizes")).isEqualTo(5);
        assertThat(exit.output()).doesNotContain("initialized");
        assertThat(sandbox.directory().resolve("loaded.log")).content().doesNotContain("Stores$Unused");
        assertThat(calls(trace))
                .containsExactly(
                        "Store::read [bridged]",
                        "Store::read [direct]",
                        "Store::read [overriding]",
                        "Store::read [missing]",
                        "Store::read [wrapped]",
                        "Store::twice []",
                        "Store::read [default 1]",
                        "Store::read [default 2]",
                        "Store::read [proxied]",
                        "Store::read [inherited]",
                        "Store::size [2]",
                        "Store::size [0]",
                        "Store::size [1]",
                        "Job::work [abstract]",
                        "java.util.zip.Checksum::reset []");
        assertThat(failures(trace)).containsExactly("java.lang.IllegalStateException: missing");
        assertThat(trace.losses()).isEmpty();
    }

    private Command stores(Object... pauses) {
        return Unmarked.java(sandbox, Stores.class, pauses).jvm("-Xlog:class+load:file=loaded.log");
    }

    private Command ledger(Object... pauses) {
        String classPath = Product.TEST_CLASSES + File.pathSeparator + Libraries.classPath("h2-|HikariCP|slf4j-api");
        return sandbox.command(pauses).under(Product.java(), "-cp", classPath, Ledger.class.getName());
    }

    private static List<String> calls(Trace trace) {
        return trace.events().stream()
                .filter(event -> event.span() != null && !event.phase().equals("end"))
                .map(event -> event.name().replace("com.shop.Stores$", "") + " " + event.values())
                .toList();
    }

    private static List<String> failures(Trace trace) {
        return trace.events().stream()
                .map(Event::span)
                .filter(Objects::nonNull)
                .map(Event.SpanKeys::failure)
                .filter(Objects::nonNull)
                .toList();
    }
}
