package dev.ringmark.agent.auto.reactive;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Requests;
import dev.ringmark.agent.auto.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** For advice around callbacks, which often run inside another callback of the same request. */
final class Activations {
    private Activations() {}

    /** Makes the request, or none, current until the hooked method ends. Returns null if it is current already. */
    @SuppressWarnings("ReferenceEquality")
    static Requests.@Nullable Activation switchTo(Requests requests, @Nullable Request request) {
        return requests.current() == request ? null : requests.activate(request);
    }

    /** Like {@link #switchTo}, and removes the key when the method ends, since the callbacks inside it still need it. */
    static Advice.Exit switchAndRemove(
            Requests requests, @Nullable Request request, WeakIdentityMap<?> map, @Nullable Object key) {
        Requests.Activation activation = switchTo(requests, request);
        return (value, number, thrown) -> {
            try (activation) {
                map.remove(key);
            }
        };
    }
}
