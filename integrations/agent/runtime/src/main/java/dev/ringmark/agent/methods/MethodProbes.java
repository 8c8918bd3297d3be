package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.agent.weaving.Retransformation;
import dev.ringmark.agent.weaving.WarningQueue;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.rundir.ServiceNote;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The probes of one recording, from their installation to their removal. */
final class MethodProbes implements Source {
    private final PackageOpener access;
    private final Instrumentation instrumentation;
    private final SelectedMethods selected;
    private final Set<Class<?>> surveyed;
    private final WarningQueue warnings = new WarningQueue();
    private final LateRetransformation late = new LateRetransformation(warnings);
    private @Nullable Running running;
    private boolean hasRetransformed;

    private record Running(
            SourceTarget target, ProbeFactory maker, ProbeTransformer transformer, UnmatchedSelectors unmatched) {}

    /** @param surveyed loaded classes whose methods have been selected from their files */
    MethodProbes(PackageOpener access, SelectedMethods selected, Set<Class<?>> surveyed) {
        this.access = access;
        this.selected = selected;
        this.surveyed = surveyed;
        instrumentation = access.instrumentation();
    }

    /** Tests for a loaded class whose name or supertypes allow a match. */
    static Predicate<Class<?>> candidates(SelectedMethods selected) {
        Predicate<Class<?>> subtypes = selected.implementations().loadedSubtypes();
        return loaded -> (ProbeExclusions.obstacle(loaded.getName()) == null && subtypes.test(loaded))
                || selected.selection()
                        .mayHaveMethodsIn(loaded.getName(), ProbeExclusions.isJdk(loaded.getClassLoader()));
    }

    @Override
    public void start(SourceTarget target) {
        quietly(() -> {
            ProbeFactory maker = new ProbeFactory(target, access, warnings);
            ProbeTransformer transformer = new ProbeTransformer(selected, maker, late, warnings);
            Running started =
                    new Running(target, maker, transformer, new UnmatchedSelectors(selected, instrumentation));
            running = started;
            loadThoseOfJdk(selected.classes());
            instrumentation.addTransformer(transformer, true);
            Predicate<Class<?>> candidates = candidates(selected);
            List<Class<?>> affected = Retransformation.loadedClasses(
                    instrumentation,
                    loaded -> selected.hasAnyIn(loaded.getName())
                            || (!surveyed.contains(loaded) && candidates.test(loaded)));
            surveyed.clear();
            hasRetransformed = !affected.isEmpty();
            retransform(affected, "is not probed");
            late.serve(this::probeLate);
            if (transformer.probeCount() > 0) {
                String count = counted(transformer.probeCount(), "method", "methods") + " in "
                        + counted(selected.classes().size(), "class", "classes");
                target.note(new ServiceNote(ServiceNote.Kind.PROGRESS, "probes", "probing " + count));
            }
            started.unmatched().raise(target);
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
        quietly(() -> late.serve(this::probeLate));
        running.maker().forgetCollectedCalls();
        for (long failures = running.transformer().takeFailures(); failures > 0; failures--) {
            running.target().countLoss();
        }
        if (selected.excess() != null) {
            running.target().note("max-methods", "some calls are not recorded: " + selected.excess());
        }
        running.unmatched().settle(running.target());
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
                late.close();
                tick();
            } finally {
                ending.transformer().close();
                instrumentation.removeTransformer(ending.transformer());
            }
            if (!exiting) {
                List<Class<?>> probed =
                        Retransformation.loadedClasses(instrumentation, loaded -> selected.hasAnyIn(loaded.getName()));
                retransform(probed, "keeps its probes, which are silent");
            }
            ending.unmatched().raise(ending.target());
            warnings.tell(ending.target());
        });
    }

    /** Those that are not loaded yet get their probes as they load. */
    private void probeLate(Set<String> classNames) {
        loadThoseOfJdk(classNames);
        retransform(
                Retransformation.loadedClasses(instrumentation, loaded -> classNames.contains(loaded.getName())),
                "is not probed");
    }

    private static void loadThoseOfJdk(Set<String> classNames) {
        classNames.stream().filter(JdkClasses::contains).forEach(JdkClasses::load);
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
