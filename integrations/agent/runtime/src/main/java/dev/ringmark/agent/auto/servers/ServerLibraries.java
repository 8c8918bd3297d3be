package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Library;
import java.util.List;

/** The libraries of this package. Of the variants of one, the newest comes first. */
public final class ServerLibraries {
    private ServerLibraries() {}

    public static List<Library> all() {
        return List.of(
                new Tomcat(),
                new Jetty12(Jetty12.Completion.IN_STATE),
                new Jetty12(Jetty12.Completion.IN_INVOKER),
                new Jetty9(),
                Jetty12Servlets.direct("ee11"),
                Jetty12Servlets.direct("ee10"),
                Jetty12Servlets.nested("ee9"),
                Jetty12Servlets.nested("ee8"),
                new Undertow(),
                new Undertow.Core(),
                new JdkHttpServer(),
                new SpringMvc("jakarta.servlet"),
                new SpringMvc("javax.servlet"),
                new Jersey(),
                new Resteasy());
    }
}
