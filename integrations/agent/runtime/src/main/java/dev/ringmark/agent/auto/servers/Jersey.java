package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.http.Routes;
import dev.ringmark.agent.auto.http.ServerCalls;
import dev.ringmark.options.AutoOptions;
import java.net.URI;
import java.util.List;
import java.util.Set;

/** The routes of Jersey, with those of sub-resources. */
final class Jersey implements Library {
    private static final String ROUTING = "org.glassfish.jersey.server.internal.routing.UriRoutingContext";

    @Override
    public String name() {
        return "Jersey";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        ServerCalls calls = tracing.shared(ServerCalls.class, ServerCalls::new);
        Member base = library.method(ROUTING, "getBaseUri");
        Member matched = library.method(ROUTING, "getMatchedTemplates");
        Member template = library.method("org.glassfish.jersey.uri.UriTemplate", "getTemplate");

        library.hook(ROUTING, "setEndpoint", "*").with(invocation -> {
            ServerCalls.Call call = calls.current();
            if (call != null
                    && base.get(invocation.self()) instanceof URI uri
                    && matched.get(invocation.self()) instanceof List<?> innermostFirst) {
                String route = "";
                for (Object part : innermostFirst) {
                    route = RouteTemplates.join(template.text(part), route);
                }
                call.route(RouteTemplates.join(Routes.pathOf(uri.getPath()), route));
            }
            return null;
        });
    }
}
