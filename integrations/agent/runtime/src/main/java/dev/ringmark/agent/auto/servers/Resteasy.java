package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import dev.ringmark.agent.auto.http.Routes;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** The routes of RESTEasy, with those of sub-resources. */
final class Resteasy implements Library {
    private static final String REQUEST = "org.jboss.resteasy.spi.HttpRequest";
    private static final String LOCATOR = "org.jboss.resteasy.core.ResourceLocatorInvoker";
    private static final String METHOD = "org.jboss.resteasy.core.ResourceMethodInvoker";

    @Override
    public String name() {
        return "RESTEasy";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        Member locator = library.field(LOCATOR, "method");
        Member method = library.field(METHOD, "method");
        Member template = library.method("org.jboss.resteasy.spi.metadata.ResourceLocator", "getFullpath");
        Member uri = library.method(REQUEST, "getUri");
        Member base = library.method("org.jboss.resteasy.specimpl.ResteasyUriInfo", "getContextPath");
        WeakIdentityMap<String> locatedByRequest = tracing.newMap(OpenCalls.MAX_CALLS);

        library.hook(LOCATOR, "invokeOnTargetObject", REQUEST, "..").with(invocation -> {
            Object request = invocation.first();
            if (request != null && calls.current() != null) {
                String part = template.text(locator.get(invocation.self()));
                locatedByRequest.put(request, RouteTemplates.join(locatedByRequest.get(request), part));
            }
            return null;
        });
        library.hook(METHOD, "invoke", REQUEST, "*", "java.lang.Object").with(invocation -> {
            ServerCalls.Call call = calls.current();
            Object request = invocation.first();
            if (call != null) {
                String route = RouteTemplates.join(
                        locatedByRequest.remove(request), template.text(method.get(invocation.self())));
                String prefix = Routes.pathOf(base.text(uri.get(request)));
                // JAX-RS ignores a last slash.
                call.route(RouteTemplates.join(prefix, RouteTemplates.withoutLastSlash(route)));
            }
            return null;
        });
    }
}
