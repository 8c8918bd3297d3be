package dev.ringmark.agent.methods;

import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Implements the option {@code method}. It counts the matches from class files, before any class is retransformed. */
public final class MethodSources implements SourceFactory {
    private final PackageOpener access;
    private @Nullable MethodProbes latest;

    public MethodSources(Instrumentation instrumentation) {
        access = new PackageOpener(instrumentation);
    }

    @Override
    public @Nullable Source prepare(RecordingOptions options) throws IOException {
        latest = null;
        if (options.agent().methods().isEmpty()) {
            return null;
        }
        access.defineBridge();
        SelectorMatcher selection = new SelectorMatcher(options.agent().methods());
        SelectedMethods selected =
                new SelectedMethods(selection, options.agent().maxMethods());
        boolean wasBusy = Bridge.setBusy(true);
        try {
            Set<Class<?>> unaffected = new HashSet<>();
            for (Class<?> loaded : MethodProbes.candidates(access.instrumentation(), selection)) {
                if (survey(loaded.getName(), new ClassFiles(loaded.getClassLoader()), selected)
                        && !selected.hasAnyIn(loaded.getName())) {
                    unaffected.add(loaded);
                }
            }
            List<String> jdkClasses = new ArrayList<>();
            for (String name : JdkClasses.namedBy(selection.selectors())) {
                if (selection.mayHaveMethodsIn(name, true)
                        && survey(name, new ClassFiles(null), selected)
                        && selected.hasAnyIn(name)) {
                    jdkClasses.add(name);
                }
            }
            latest = new MethodProbes(access, selected, unaffected, jdkClasses);
            return latest;
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    /** Whether classes were retransformed. Called once for each recording, after its start. */
    public boolean takeHasRetransformed() {
        boolean has = latest != null && latest.hasRetransformed();
        latest = null;
        return has;
    }

    /** Selects the class's methods from its class file, and returns whether it has one. */
    private static boolean survey(String className, ClassFiles files, SelectedMethods selected) throws IOException {
        ClassNode type = files.read(className, ClassReader.SKIP_FRAMES);
        if (type != null) {
            type.methods.forEach(method -> selected.choose(type, method, files));
        }
        if (selected.excess() != null) {
            throw new IOException(selected.excess());
        }
        return type != null;
    }
}
