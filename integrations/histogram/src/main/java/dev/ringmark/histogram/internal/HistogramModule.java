package dev.ringmark.histogram.internal;

import dev.ringmark.probe.ProbeModule;
import dev.ringmark.probe.Probes;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the histograms that a setting names, and prints their percentiles at exit. */
public final class HistogramModule implements ProbeModule {
    private static final String PROPERTY = "ringmark.histograms";
    private static final String VARIABLE = "RINGMARK_HISTOGRAMS";

    /** Each takes nearly half a MiB. */
    private static final int MAX_HISTOGRAMS = 64;

    /** Without a field, it is of spans. */
    record Setting(String pattern, @Nullable String field) {}

    public HistogramModule() {}

    @Override
    public void install() {
        String property = System.getProperty(PROPERTY, "");
        String text = property.isBlank() ? System.getenv(VARIABLE) : property;
        if (text == null || text.isBlank()) {
            return;
        }
        Set<Setting> settings;
        try {
            settings = parse(text);
        } catch (IllegalArgumentException e) {
            Messages.print((property.isBlank() ? VARIABLE : PROPERTY) + " is wrong: " + e.getMessage()
                    + "; no histogram is kept");
            return;
        }
        List<HistogramProbe> probes = new ArrayList<>();
        for (Setting setting : settings) {
            HistogramProbe probe = new HistogramProbe(setting.pattern(), setting.field());
            Probes.attach(setting.pattern(), probe);
            probes.add(probe);
        }
        Runtime.getRuntime().addShutdownHook(printer(probes));
    }

    /** The thread inherits nothing that would pin the class loader of whoever defined the first event. */
    @SuppressWarnings(
            "removal") // Only used where it exists, and where a thread keeps its creator's protection domains.
    private static Thread printer(List<HistogramProbe> probes) {
        PrivilegedAction<Thread> creation =
                () -> new Thread(null, () -> print(probes), "ringmark-histograms", 0, false);
        Thread thread = Runtime.version().feature() < 24 ? AccessController.doPrivileged(creation) : creation.run();
        thread.setContextClassLoader(null);
        return thread;
    }

    /** Reads a list such as {@code db:query,shop:order#qty}. */
    static Set<Setting> parse(String text) {
        Set<Setting> settings = new LinkedHashSet<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank()) {
                settings.add(parseItem(item.strip()));
            }
            if (settings.size() > MAX_HISTOGRAMS) {
                throw new IllegalArgumentException("it names more than " + MAX_HISTOGRAMS + " histograms");
            }
        }
        if (settings.isEmpty()) {
            throw notASetting(text);
        }
        return settings;
    }

    private static Setting parseItem(String item) {
        int hash = item.lastIndexOf('#');
        String pattern = hash < 0 ? item : item.substring(0, hash).strip();
        String field = hash < 0 ? null : item.substring(hash + 1).strip();
        if (pattern.isEmpty() || pattern.startsWith("!") || "".equals(field)) {
            throw notASetting(item);
        }
        return new Setting(pattern, field);
    }

    private static IllegalArgumentException notASetting(String text) {
        return new IllegalArgumentException(
                "\"" + text + "\" is neither a span, like db:query, nor a field, like shop:order#qty");
    }

    private static void print(List<HistogramProbe> probes) {
        for (HistogramProbe probe : probes) {
            probe.reportProblems();
            Messages.print(probe.summary());
        }
    }
}
