package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.Retransformation;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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
            Set<Class<?>> surveyed = survey(access.instrumentation(), selected);
            latest = new MethodProbes(access, selected, surveyed);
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

    /**
     * Selects the methods of the loaded classes and the JDK's, and returns the loaded candidates that have a class file.
     *
     * @throws IOException if too many methods match
     */
    static Set<Class<?>> survey(Instrumentation instrumentation, SelectedMethods selected) throws IOException {
        Predicate<Class<?>> subtypes = selected.implementations().loadedSubtypes();
        Set<Class<?>> surveyed = new HashSet<>();
        for (Class<?> loaded : Retransformation.loadedClasses(instrumentation, MethodProbes.candidates(selected))) {
            if (survey(loaded.getName(), subtypes.test(loaded), new ClassFiles(loaded.getClassLoader()), selected)) {
                surveyed.add(loaded);
            }
        }
        surveyJdk(selected);
        return surveyed;
    }

    private static void surveyJdk(SelectedMethods selected) throws IOException {
        ClassFiles files = new ClassFiles(null);
        Implementations implementations = selected.implementations();
        List<String> named = JdkClasses.namedBy(selected.selection().selectors()).stream()
                .filter(name -> selected.selection().mayHaveMethodsIn(name, true))
                .toList();
        List<String> subtypes = new ArrayList<>();
        JdkClasses.forEachBeside(
                named.stream()
                        .filter(name -> implementations.areSelectedOf(name, files))
                        .toList(),
                (name, file) -> {
                    if (implementations.isSubtype(name, file, files)) {
                        subtypes.add(name);
                    }
                });
        for (String name : subtypes) {
            survey(name, true, files, selected);
        }
        for (String name : named) {
            survey(name, false, files, selected);
        }
    }

    /** Selects the class's methods from its class file, and returns whether it has one. */
    private static boolean survey(String className, boolean isSubtype, ClassFiles files, SelectedMethods selected)
            throws IOException {
        ClassNode type = files.read(className, ClassReader.SKIP_FRAMES);
        if (type != null) {
            selected.select(type, isSubtype, files);
        }
        if (selected.excess() != null) {
            throw new IOException(selected.excess());
        }
        return type != null;
    }
}
