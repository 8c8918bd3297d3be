package dev.ringmark.compiler;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import java.util.List;

/**
 * Checks markers and tracepoints, and lists them. It starts by itself from the class path or the processor path.
 *
 * <p>It has no annotation processor beside it. JDK 23 and later would not run one from the class path, and earlier ones
 * would warn of unclaimed annotations and of files that are compiled implicitly.
 */
public final class RingmarkPlugin implements Plugin {
    /** Called by javac. */
    public RingmarkPlugin() {}

    @Override
    public String getName() {
        return "Ringmark";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        if (!List.of(arguments).contains("off")) {
            task.addTaskListener(new Compilation(task, PluginOptions.parse(arguments)));
        }
    }
}
