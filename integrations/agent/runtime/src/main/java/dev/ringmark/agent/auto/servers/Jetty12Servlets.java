package dev.ringmark.agent.auto.servers;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** One servlet environment of Jetty 12, which runs listeners and catches exceptions outside the core's handlers. */
final class Jetty12Servlets implements Library {
    private final String channel;
    private final String requestGetter;

    private Jetty12Servlets(String channel, String requestGetter) {
        this.channel = "org.eclipse.jetty." + channel;
        this.requestGetter = requestGetter;
    }

    /** For {@code ee10} and later. */
    static Jetty12Servlets direct(String environment) {
        return new Jetty12Servlets(environment + ".servlet.ServletChannel", "getServletContextRequest");
    }

    /** For {@code ee8} and {@code ee9}, which nest the handlers of Jetty 11. */
    static Jetty12Servlets nested(String environment) {
        return new Jetty12Servlets(environment + ".nested.HttpChannel", "getCoreRequest");
    }

    @Override
    public String name() {
        return "Jetty's servlet support";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.HTTP);
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        OpenCalls calls = tracing.shared(OpenCalls.class, OpenCalls::new);
        Member coreRequest = library.method(channel, requestGetter);
        Member unwrap = library.method(Jetty12.REQUEST, "unWrap", Jetty12.REQUEST);

        library.hook(channel, "handle").with(call -> {
            Object request = coreRequest.get(call.self());
            return calls.resume(unwrap.call(request, request));
        });
        library.hook(channel, "handleException", "java.lang.Throwable").with(call -> {
            calls.failCurrent(call.first());
            return null;
        });
    }
}
