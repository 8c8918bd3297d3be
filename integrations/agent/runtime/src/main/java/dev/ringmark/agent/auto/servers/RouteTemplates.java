package dev.ringmark.agent.auto.servers;

import org.jspecify.annotations.Nullable;

/** Joins the parts of a route, which frameworks write with or without slashes at their ends. */
final class RouteTemplates {
    private RouteTemplates() {}

    static String join(@Nullable String prefix, @Nullable String template) {
        String start = prefix == null ? "" : withoutLastSlash(prefix);
        if (template == null || template.isEmpty() || template.equals("/")) {
            return start.isEmpty() ? "/" : start;
        }
        return template.startsWith("/") ? start + template : start + "/" + template;
    }

    static String withoutLastSlash(String route) {
        return route.endsWith("/") ? route.substring(0, route.length() - 1) : route;
    }
}
