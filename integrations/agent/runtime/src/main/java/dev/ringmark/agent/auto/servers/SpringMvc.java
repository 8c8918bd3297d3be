package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** The routes of Spring MVC: its controllers, router functions and resource handlers. */
final class SpringMvc implements Library {
    private static final String PATTERN = "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

    private final String servlet;

    /** Takes {@code jakarta.servlet} or {@code javax.servlet}. */
    SpringMvc(String servlet) {
        this.servlet = servlet;
    }

    @Override
    public String name() {
        return "Spring MVC";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        String type = servlet + ".http.HttpServletRequest";
        String errorStatus = servlet + ".error.status_code";
        Member attribute = library.method(type, "getAttribute", "java.lang.String");
        Member dispatch = library.method(type, "getDispatcherType");
        Member servletPath = library.method(type, "getServletPath");
        Member pathInfo = library.method(type, "getPathInfo");
        Member context = library.method(type, "getServletContext");
        // The request's own getContextPath is as the client spelled it, maybe with a session's id.
        Member contextPath = library.method(servlet + ".ServletContext", "getContextPath");

        // At its end, since some mappings leave it to an interceptor to set the pattern.
        library.hook("org.springframework.web.servlet.HandlerExecutionChain", "applyPreHandle", type, "*")
                .with(invocation -> {
                    ServerCalls.Call call = calls.current();
                    Object request = invocation.first();
                    if (call == null
                            || attribute.call(request, errorStatus) != null
                            || (dispatch.get(request) instanceof Enum<?> kind
                                    && kind.name().equals("INCLUDE"))) {
                        return null;
                    }
                    return (value, number, thrown) -> {
                        if (attribute.call(request, PATTERN) instanceof String pattern) {
                            // Patterns are relative to a servlet that is mapped to a prefix.
                            String route = pathInfo.get(request) == null
                                    ? pattern
                                    : RouteTemplates.join(servletPath.text(request), pattern);
                            call.route(RouteTemplates.join(contextPath.text(context.get(request)), route));
                        }
                    };
                });
    }
}
