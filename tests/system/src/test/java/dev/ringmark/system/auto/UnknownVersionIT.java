package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnknownVersionIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Its first hook fits. Were that woven, its advice would fail on the members that are missing. */
    @Test
    void aVersionThatLacksOneHookIsSkippedWholeWithOneMessage() throws Exception {
        Path classes = Files.createDirectory(sandbox.directory().resolve("tomcat"));
        Path request = Files.writeString(classes.resolve("Request.java"), """
                package org.apache.coyote;
                public class Request {}
                """);
        Path adapter = Files.writeString(classes.resolve("CoyoteAdapter.java"), """
                package org.apache.catalina.connector;
                class Request {}
                public class CoyoteAdapter {
                    String postParseRequest(org.apache.coyote.Request raw, Request request) { return "parsed"; }
                    public static void main(String[] args) {
                        System.out.println("answer="
                                + new CoyoteAdapter().postParseRequest(new org.apache.coyote.Request(), new Request()));
                    }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-d",
                                classes.toString(),
                                request.toString(),
                                adapter.toString()))
                .isZero();

        Exit exit = sandbox.command()
                .under(Product.java(), "-cp", classes.toString(), "org.apache.catalina.connector.CoyoteAdapter")
                .recorded("--auto", "http")
                .run()
                .assertStatus(0);

        assertThat(exit.reported("answer")).isEqualTo("parsed");
        assertThat(exit.messages())
                .noneMatch(message -> message.contains("failed"))
                .filteredOn(message -> message.contains("Tomcat"))
                .singleElement()
                .asString()
                .contains(
                        "this version of Tomcat is not probed: it lacks org.apache.catalina.core.StandardEngineValve::invoke(");
        assertThat(sandbox.read().named("http:server")).isEmpty();
        assertThat(sandbox.read().losses()).isEmpty();
    }
}
