package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Library;
import dev.ringmark.options.AutoOptions;
import java.util.Set;

/** A library that {@code --auto client} probes. */
interface ClientLibrary extends Library {
    @Override
    default boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return kinds.contains(AutoOptions.Kind.CLIENT);
    }
}
