package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One application in each container, and each framework in two of them. */
@Slow
class ServletContainersIT {
    private static final Map<String, String> JAVAX = Map.of("jakarta.", "javax.");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private enum Framework {
        NONE("", ""),
        SPRING("SpringOrders", "SpringOrders.servlet()"),
        JERSEY(
                "JaxRsOrders",
                "new org.glassfish.jersey.servlet.ServletContainer(org.glassfish.jersey.server.ResourceConfig"
                        + ".forApplicationClass(JaxRsOrders.Shop.class))"),
        RESTEASY("JaxRsOrders", "new org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher()");

        final String sample;
        final String servlet;

        Framework(String sample, String servlet) {
            this.sample = sample;
            this.servlet = servlet;
        }
    }

    @Test
    void tomcat11WithSpring7() throws Exception {
        check(
                "TomcatService",
                Framework.SPRING,
                Map.of(),
                "org.apache.tomcat.embed:tomcat-embed-core:11.0.29",
                "org.springframework:spring-webmvc:7.0.9");
    }

    /** The version in which reading the URI as text keeps it from being decoded. */
    @Test
    void tomcat10() throws Exception {
        check("TomcatService", Framework.NONE, Map.of(), "org.apache.tomcat.embed:tomcat-embed-core:10.1.0");
    }

    @Test
    void tomcat9WithSpring5() throws Exception {
        check(
                "TomcatService",
                Framework.SPRING,
                JAVAX,
                "org.apache.tomcat.embed:tomcat-embed-core:9.0.31",
                "org.springframework:spring-webmvc:5.2.25.RELEASE");
    }

    @Test
    void jetty12WithJersey4() throws Exception {
        check(
                "JettyService",
                Framework.JERSEY,
                Map.of("jetty.servlet", "jetty.ee11.servlet"),
                "org.eclipse.jetty.ee11:jetty-ee11-servlet:12.1.13",
                "org.glassfish.jersey.containers:jersey-container-servlet:4.0.2",
                "org.glassfish.jersey.inject:jersey-hk2:4.0.2");
    }

    @Test
    void earlyJetty12WithJavax() throws Exception {
        check(
                "JettyService",
                Framework.NONE,
                Map.of("jetty.servlet", "jetty.ee8.servlet", "jakarta.", "javax."),
                "org.eclipse.jetty.ee8:jetty-ee8-servlet:12.0.10");
    }

    @Test
    void jetty9WithJersey2() throws Exception {
        check(
                "JettyService",
                Framework.JERSEY,
                JAVAX,
                "org.eclipse.jetty:jetty-servlet:9.4.53.v20231009",
                "org.glassfish.jersey.containers:jersey-container-servlet:2.41",
                "org.glassfish.jersey.inject:jersey-hk2:2.41");
    }

    @Test
    void undertowWithResteasy7() throws Exception {
        check(
                "UndertowService",
                Framework.RESTEASY,
                Map.of(),
                "io.undertow:undertow-servlet:2.3.18.Final",
                "org.jboss.resteasy:resteasy-core:7.0.6.Final");
    }

    @Test
    void javaxUndertowWithResteasy4() throws Exception {
        check(
                "UndertowService",
                Framework.RESTEASY,
                JAVAX,
                "io.undertow:undertow-servlet:2.2.24.Final",
                "org.jboss.resteasy:resteasy-core:4.7.9.Final");
    }

    private void check(String container, Framework framework, Map<String, String> renames, String... coordinates)
            throws Exception {
        String application = applicationWith(framework);
        Trace trace = SampleService.compile(
                        sandbox, container, source -> oneFile(source + application, renames), coordinates)
                .recordSecondRound("--auto", "http", "-m", "ServletApplication::work");

        List<Call> calls = Call.named(trace, "http:server");
        List<String> workIds = Call.named(trace, "ServletApplication::work").stream()
                .map(Call::traceId)
                .toList();
        // The requests that are held from one round into the next have no whole span.
        assertThat(calls.stream().filter(call -> !call.text("path").contains("/api/")))
                .as("each request, with its failure and the number of steps that had its id")
                .map(call -> call.text("method", "path", "route", "status") + " " + call.failure() + " "
                        + Collections.frequency(workIds, call.traceId()))
                .containsExactly(
                        "GET /shop/plain/17 /shop/plain/{id} 200 null 1",
                        "GET /shop/plain/1 /shop/plain/{id} 200 null 1",
                        "GET /shop/pl%61in/2 /shop/{id}/{id} 200 null 1",
                        "GET /shop/plain/3 /shop/plain/{id} 200 null 1",
                        "POST /shop/forward /shop/forward 200 null 2",
                        "GET /shop/throw /shop/throw 500 java.lang.IllegalStateException 2",
                        "GET /shop/caught /shop/caught 201 null 2",
                        "GET /shop/missing (not found) 404 null 2",
                        "GET /shop/start /shop/start 202 null 2",
                        "GET /shop/dispatch /shop/dispatch 200 null 2",
                        "GET /shop/dispatch-throw /shop/dispatch-throw 500 java.lang.IllegalStateException 3",
                        "GET /shop/timeout /shop/timeout 503 status 503 2");
        if (framework != Framework.NONE) {
            assertThat(calls.stream().filter(call -> call.text("path").contains("/api/")))
                    .map(call -> call.text("route", "status"))
                    .containsExactly(
                            "/shop/api/orders/{number} 200",
                            "/shop/api/orders/{number}/items/{item} 200",
                            "/shop/api/orders/{number}/later 200",
                            "(not found) 404",
                            "/shop/api/orders/{number}/fail 500");
        }
        assertThat(calls)
                .map(Call::traceId)
                .startsWith("0af7651916cd43dd8448eb211c80319c")
                .doesNotHaveDuplicates();
        assertThat(trace.named("http:server")).map(Event::traceId).doesNotContainNull();
        assertThat(calls)
                .map(call -> call.text("port"))
                .containsOnly(calls.get(0).text("port"))
                .doesNotContain("0");
        assertThat(calls.get(1).text("peer_port"))
                .isEqualTo(calls.get(2).text("peer_port"))
                .isNotIn("0", calls.get(1).text("port"));
        assertThat(trace.events().toString()).doesNotContain("secret");
    }

    private static String applicationWith(Framework framework) throws IOException {
        String application = sample("ServletApplication");
        return framework == Framework.NONE
                ? application
                : application.replace("// FRAMEWORK", "SERVLETS.put(\"/api/*\", " + framework.servlet + ");")
                        + sample(framework.sample);
    }

    private static String sample(String name) throws IOException {
        return Files.readString(Product.CHECKOUT.resolve("tests/system/src/services/java/" + name + ".java"));
    }

    /** Moves the imports to the top. */
    private static String oneFile(String sources, Map<String, String> renames) {
        String file = sources.lines()
                .sorted(Comparator.comparing(line -> !line.startsWith("import ")))
                .collect(Collectors.joining("\n"));
        for (Map.Entry<String, String> rename : renames.entrySet()) {
            file = file.replace(rename.getKey(), rename.getValue());
        }
        return file;
    }
}
