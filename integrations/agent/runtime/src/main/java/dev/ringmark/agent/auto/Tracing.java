package dev.ringmark.agent.auto;

import dev.ringmark.options.AutoOptions;
import dev.ringmark.recorder.source.SourceTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the built-in probes of one recording share. For any thread. */
public final class Tracing {
    private final SourceTarget target;
    private final AutoOptions options;
    private final Consumer<String> warnings;
    private final Requests requests;
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final List<WeakIdentityMap<?>> maps = new CopyOnWriteArrayList<>();

    Tracing(SourceTarget target, AutoOptions options, Requests requests, Consumer<String> warnings) {
        this.target = target;
        this.options = options;
        this.requests = requests;
        this.warnings = warnings;
    }

    /** Runs a {@code Marker.define}, whose events then go to this recording alone. */
    public <T> T define(Supplier<T> definition) {
        return target.define(definition);
    }

    public Requests requests() {
        return requests;
    }

    public AutoOptions options() {
        return options;
    }

    /** The one instance of a class that several libraries use. Only for {@link Library#declare}. */
    public <T> T shared(Class<T> type, Function<Tracing, T> create) {
        Object known = shared.get(type);
        if (known == null) {
            known = create.apply(this);
            shared.put(type, known);
        }
        return type.cast(known);
    }

    /** For what belongs to an object of the service, which the agent may neither wrap nor add a field to. */
    public <V> WeakIdentityMap<V> newMap(int maxSize) {
        WeakIdentityMap<V> map = new WeakIdentityMap<>(maxSize);
        maps.add(map);
        return map;
    }

    /** Tells whoever records, once for each text. */
    public void warn(String warning) {
        warnings.accept(warning);
    }

    /** For an event that cannot be written, as when a map is full. */
    public void countLoss() {
        target.countLoss();
    }

    void tick() {
        maps.forEach(WeakIdentityMap::expunge);
    }
}
