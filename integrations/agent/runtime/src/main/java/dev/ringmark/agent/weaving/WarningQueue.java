package dev.ringmark.agent.weaving;

import dev.ringmark.recorder.source.SourceTarget;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Takes warnings from the service's threads, which must not wait for a file, and passes the first few on later. */
public final class WarningQueue implements Consumer<String> {
    private static final int MOST = 20;

    private final Set<String> all = new LinkedHashSet<>();
    private int told;

    @Override
    public synchronized void accept(String warning) {
        if (all.size() < MOST) {
            all.add(warning);
        } else if (all.size() == MOST && !all.contains(warning)) {
            all.add("there are more warnings about probes than these " + MOST);
        }
    }

    public void tell(SourceTarget target) {
        for (String warning : takeNew()) {
            target.note(warning, warning);
        }
    }

    private synchronized List<String> takeNew() {
        List<String> news = all.size() == told ? List.of() : List.copyOf(all).subList(told, all.size());
        told = all.size();
        return news;
    }
}
