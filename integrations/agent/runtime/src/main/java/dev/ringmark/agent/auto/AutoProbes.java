package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.Retransformation;
import dev.ringmark.agent.weaving.WarningQueue;
import dev.ringmark.options.AutoOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.rundir.ServiceNote;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The built-in probes of one recording, from their installation to their removal. */
public final class AutoProbes implements Source {
    private final PackageOpener access;
    private final AutoOptions options;
    private final List<Library> libraries;
    private final WarningQueue warnings = new WarningQueue();
    private final HookProbes probes = new HookProbes(warnings);
    private final ContextCopies copies = new ContextCopies();
    private final Requests requests = new Requests(copies);
    private @Nullable Running running;

    private record Running(SourceTarget target, Tracing tracing, HookTransformer transformer) {}

    /** The bridge must have been defined. */
    public AutoProbes(PackageOpener access, AutoOptions options, List<Library> libraries) {
        this.access = access;
        this.options = options;
        this.libraries = libraries.stream()
                .filter(library -> library.isWanted(options.kinds()))
                .toList();
    }

    @Override
    public void start(SourceTarget target) {
        boolean wasBusy = Bridge.setBusy(true);
        try {
            Tracing tracing = new Tracing(target, options, requests, warnings);
            List<Declarations> declared = new ArrayList<>();
            for (Library library : libraries) {
                declared.add(new Declarations(library.name(), access));
                library.declare(declared.get(declared.size() - 1), tracing);
            }
            HookTransformer transformer = new HookTransformer(declared, probes, copies, warnings);
            running = new Running(target, tracing, transformer);
            transformer.hookedTypes().stream().filter(JdkClasses::contains).forEach(JdkClasses::load);
            access.instrumentation().addTransformer(transformer, true);
            for (Class<?> loaded : access.instrumentation().getAllLoadedClasses()) {
                copies.notice(loaded.getName(), loaded.getClassLoader());
            }
            retransform(transformer::mayWeave, "is not probed");
            if (!transformer.wovenLibraries().isEmpty()) {
                target.note(new ServiceNote(
                        ServiceNote.Kind.PROGRESS,
                        "auto",
                        "probing " + String.join(", ", transformer.wovenLibraries())));
            }
            tick();
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    @Override
    public void tick() {
        if (running != null) {
            running.tracing().tick();
            for (long failures = probes.takeFailures(); failures > 0; failures--) {
                running.target().countLoss();
            }
            warnings.tell(running.target());
        }
    }

    @Override
    public void stop(boolean exiting) {
        Running ending = running;
        if (ending == null) {
            return;
        }
        boolean wasBusy = Bridge.setBusy(true);
        try {
            try {
                tick();
            } finally {
                probes.close();
                requests.close(access);
                access.instrumentation().removeTransformer(ending.transformer());
            }
            if (!exiting) {
                retransform(ending.transformer()::hasWoven, "keeps its probes, which are silent");
            }
            warnings.tell(ending.target());
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    private void retransform(Predicate<Class<?>> wanted, String outcomeOfFailure) {
        Retransformation.run(
                access.instrumentation(),
                Retransformation.loadedClasses(access.instrumentation(), wanted),
                (type, failure) -> warnings.accept(type.getName() + " " + outcomeOfFailure + ": " + failure));
    }
}
