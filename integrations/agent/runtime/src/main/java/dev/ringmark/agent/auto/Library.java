package dev.ringmark.agent.auto;

import dev.ringmark.options.AutoOptions;
import java.util.Set;

/**
 * The built-in probe of one library. To add one, copy the nearest and name it in the list of its package.
 *
 * <p>The agent cannot see the library's classes. So a library names the methods that it hooks and the members that it
 * calls, and is woven into a class loader's classes only if all of those are there. Variants for different versions
 * share a name, and then only one has to fit.
 */
public interface Library {
    /** As messages show it. */
    String name();

    /** Whether a recording with those options wants it. */
    boolean isWanted(Set<AutoOptions.Kind> kinds);

    /** Called once for each recording, before anything is woven. */
    void declare(Declarations library, Tracing tracing);
}
