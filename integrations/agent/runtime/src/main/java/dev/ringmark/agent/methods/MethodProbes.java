package dev.ringmark.agent.methods;

import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.rundir.ServiceNote;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The probes of one recording, from their installation to their removal. */
final class MethodProbes implements Source {
    private final PackageOpener access;
    private final Instrumentation instrumentation;
    private final SelectedMethods selected;
    private final Set<Class<?>> unaffected;
    private final List<String> jdkClasses;
    private final WarningQueue warnings = new WarningQueue();
    private @Nullable Running running;
    private boolean hasRetransformed;

    private record Running(SourceTarget target, ProbeTransformer transformer, UnmatchedSelectors unmatched) {}

    /** @param unaffected loaded classes whose files show nothing to probe */
    MethodProbes(PackageOpener access, SelectedMethods selected, Set<Class<?>> unaffected, List<String> jdkClasses) {
        this.access = access;
        this.selected = selected;
        this.unaffected = unaffected;
        this.jdkClasses = jdkClasses;
        instrumentation = access.instrumentation();
    }

    /** The loaded classes whose names allow a match. */
    static List<Class<?>> candidates(Instrumentation instrumentation, SelectorMatcher selection) {
        List<Class<?>> candidates = new ArrayList<>();
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            if (instrumentation.isModifiableClass(loaded)
                    && selection.mayHaveMethodsIn(loaded.getName(), ProbeExclusions.isJdk(loaded.getClassLoader()))) {
                candidates.add(loaded);
            }
        }
        return candidates;
    }

    @Override
    public void start(SourceTarget target) {
        quietly(() -> {
            ProbeTransformer transformer =
                    new ProbeTransformer(selected, new ProbeFactory(target, access, warnings), warnings);
            Running started =
                    new Running(target, transformer, new UnmatchedSelectors(selected, instrumentation, target));
            running = started;
            jdkClasses.forEach(JdkClasses::load);
            instrumentation.addTransformer(transformer, true);
            List<Class<?>> affected = candidates(instrumentation, selected.selection());
            affected.removeAll(unaffected);
            unaffected.clear();
            hasRetransformed = !affected.isEmpty();
            retransform(affected, "is not probed");
            if (transformer.probeCount() > 0) {
                String count = counted(transformer.probeCount(), "method", "methods") + " in "
                        + counted(selected.classCount(), "class", "classes");
                target.note(new ServiceNote(ServiceNote.Kind.PROGRESS, "probes", "probing " + count));
            }
            started.unmatched().raise();
            tick();
        });
    }

    boolean hasRetransformed() {
        return hasRetransformed;
    }

    @Override
    public void tick() {
        if (running == null) {
            return;
        }
        for (long failures = running.transformer().takeFailures(); failures > 0; failures--) {
            running.target().countLoss();
        }
        if (selected.excess() != null) {
            running.target().note("max-methods", "some calls are not recorded: " + selected.excess());
        }
        running.unmatched().settle();
        warnings.tell(running.target());
    }

    @Override
    public void stop(boolean exiting) {
        Running ending = running;
        if (ending == null) {
            return;
        }
        quietly(() -> {
            try {
                tick();
            } finally {
                ending.transformer().close();
                instrumentation.removeTransformer(ending.transformer());
            }
            if (!exiting) {
                List<Class<?>> probed = candidates(instrumentation, selected.selection());
                probed.removeIf(loaded -> !selected.hasAnyIn(loaded.getName()));
                retransform(probed, "keeps its probes, which are silent");
            }
            ending.unmatched().raise();
            warnings.tell(ending.target());
        });
    }

    private void retransform(List<Class<?>> classes, String outcomeOfFailure) {
        Retransformation.run(
                instrumentation,
                classes,
                (type, failure) -> warnings.accept(type.getName() + " " + outcomeOfFailure + ": " + failure));
    }

    /** Suppresses probes meanwhile: with {@code -javaagent}, a recording begins on the service's main thread. */
    private static void quietly(Runnable work) {
        boolean wasBusy = Bridge.setBusy(true);
        try {
            work.run();
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    private static String counted(int count, String one, String many) {
        return count + " " + (count == 1 ? one : many);
    }
}
