package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.clients.PendingCalls.Target;
import dev.ringmark.agent.auto.http.ClientCalls;
import dev.ringmark.agent.auto.http.Routes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and changes the requests that both of Apache's clients take. */
final class ApacheRequests {
    static final String CORE = "org.apache.hc.core5.";
    static final String CLIENT = "org.apache.hc.client5.http.";
    static final String REQUEST = CORE + "http.HttpRequest";

    private final Member method;
    private final Member scheme;
    private final Member authority;
    private final Member path;
    private final Member schemeOfHost;
    private final Member hostName;
    private final Member port;
    private final Member hasHeader;
    private final Member addHeader;
    private final Member removeHeaders;

    ApacheRequests(Declarations library) {
        method = library.method(REQUEST, "getMethod");
        scheme = library.method(REQUEST, "getScheme");
        authority = library.method(REQUEST, "getAuthority");
        path = library.method(REQUEST, "getPath");
        schemeOfHost = library.method(CORE + "http.HttpHost", "getSchemeName");
        hostName = library.method(CORE + "net.NamedEndpoint", "getHostName");
        port = library.method(CORE + "net.NamedEndpoint", "getPort");
        hasHeader = library.method(REQUEST, "containsHeader", "java.lang.String");
        addHeader = library.method(REQUEST, "addHeader", "java.lang.String", "java.lang.Object");
        removeHeaders = library.method(REQUEST, "removeHeaders", "java.lang.String");
    }

    @Nullable
    String methodOf(@Nullable Object request) throws Throwable {
        return method.text(request);
    }

    /** The {@code HttpHost}, if there is one, counts for more than the request's own. */
    Target targetOf(@Nullable Object host, @Nullable Object request) throws Throwable {
        Object endpoint = host == null ? authority.get(request) : host;
        String asGiven = Objects.requireNonNullElse(path.text(request), "");
        // A URL that does not parse is kept whole as the path, with any password in it.
        boolean isUrl = Routes.hasAuthority(asGiven);
        return new Target(
                host == null ? scheme.text(request) : schemeOfHost.text(host),
                hostName.text(endpoint),
                port.number(endpoint),
                isUrl ? "(malformed)" : Routes.pathOf(asGiven));
    }

    /** Returns whether it did. A request that has the header keeps it, and one for a proxy's tunnel gets none. */
    boolean addTraceparent(@Nullable Object request, @Nullable String traceparent) throws Throwable {
        if (traceparent == null
                || "CONNECT".equals(method.text(request))
                || Boolean.TRUE.equals(hasHeader.call(request, ClientCalls.TRACEPARENT))) {
            return false;
        }
        addHeader.call(request, ClientCalls.TRACEPARENT, traceparent);
        return true;
    }

    void removeTraceparent(@Nullable Object request) throws Throwable {
        removeHeaders.call(request, ClientCalls.TRACEPARENT);
    }
}
