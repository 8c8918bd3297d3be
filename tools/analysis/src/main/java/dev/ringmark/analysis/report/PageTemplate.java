package dev.ringmark.analysis.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The HTML around the data, with the scripts and styles inlined, and a policy that allows nothing but those. */
@SuppressWarnings("ArrayRecordComponent") // It is only written out, never compared.
record PageTemplate(byte[] beforeData, byte[] afterData) {
    /** They share one scope, and each uses only those before it while it loads. */
    private static final List<String> SCRIPTS = List.of(
            "dom.js",
            "format.js",
            "series.js",
            "model.js",
            "calls.js",
            "activity.js",
            "lanes.js",
            "groups.js",
            "view.js",
            "address.js",
            "theme.js",
            "surface.js",
            "ruler.js",
            "rates.js",
            "bars.js",
            "tracks.js",
            "labels.js",
            "pointer.js",
            "table.js",
            "search.js",
            "histogram.js",
            "scatter.js",
            "overview.js",
            "steps.js",
            "waterfall.js",
            "request.js",
            "paths.js",
            "flame.js",
            "flames.js",
            "panels.js",
            "details.js",
            "keys.js",
            "load.js");

    static final List<String> REPORT_SCRIPTS =
            Stream.concat(SCRIPTS.stream(), Stream.of("main.js")).toList();
    static final List<String> DIFF_SCRIPTS =
            Stream.concat(SCRIPTS.stream(), Stream.of("diff.js")).toList();

    static final List<String> STYLES = List.of("colors.css", "page.css", "table.css", "screens.css", "timeline.css");

    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");
    private static final String DATA_SLOT = "{{data}}";

    /** The arguments are HTML. */
    static PageTemplate ofReport(String title, String totals, String notices) {
        return of("page.html", REPORT_SCRIPTS, title, totals, notices);
    }

    static PageTemplate ofDiff(String title, String totals, String notices) {
        return of("diff.html", DIFF_SCRIPTS, title, totals, notices);
    }

    private static PageTemplate of(String html, List<String> scripts, String title, String totals, String notices) {
        String script = "\"use strict\";\n" + joined(scripts);
        String style = joined(STYLES);
        String policy = "default-src 'none'; script-src " + hash(script) + "; style-src " + hash(style)
                + "; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
        Map<String, String> slots = Map.of(
                "policy", policy, "style", style, "script", script, "title", title, "totals", totals, "notices",
                notices);
        String page = resource(html);
        int data = page.indexOf(DATA_SLOT);
        return new PageTemplate(
                fill(page.substring(0, data), slots), fill(page.substring(data + DATA_SLOT.length()), slots));
    }

    /** With the line ends that a browser hashes, whatever the checkout has. */
    static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(PageTemplate.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In one pass, so that traced text that looks like a placeholder is not substituted. */
    private static byte[] fill(String template, Map<String, String> slots) {
        return SLOT.matcher(template)
                .replaceAll(slot -> Matcher.quoteReplacement(Objects.requireNonNull(slots.get(slot.group(1)))))
                .getBytes(UTF_8);
    }

    private static String joined(List<String> resources) {
        return resources.stream().map(PageTemplate::resource).collect(Collectors.joining("\n"));
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
