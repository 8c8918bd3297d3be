package dev.ringmark.recorder;

import dev.ringmark.Attachment;
import dev.ringmark.probe.Probe;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.AttachedProbe;
import dev.ringmark.recorder.registry.RecordClass;
import dev.ringmark.recorder.registry.WriterPreloader;
import dev.ringmark.spi.Attributes;
import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.NoOp;
import dev.ringmark.spi.Recorder;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Recorder} that {@link java.util.ServiceLoader} finds. It reports a caller's mistake and returns a no-op,
 * or in strict mode throws.
 */
public final class RecorderProvider implements Recorder {
    public RecorderProvider() {}

    @Override
    public boolean isActive() {
        return Instance.get().settings().enabled();
    }

    @Override
    public CallSites defineMarker(@Nullable String name, @Nullable String format, @Nullable Attributes attributes) {
        Instance instance = Instance.get();
        try {
            if (checksCalls(instance)) {
                return instance.registry()
                        .defineMarker(given(name, "its name"), given(format, "its format"), given(attributes));
            }
        } catch (IllegalArgumentException | SecurityException | LinkageError e) {
            refuse(instance, "marker " + name, "stays off", e);
        } finally {
            instance.messages().print();
        }
        return new CallSites(null);
    }

    @Override
    public CallSites defineTracepoint(
            @Nullable String name,
            @Nullable Class<?> type,
            MethodHandles.@Nullable Lookup lookup,
            @Nullable Attributes attributes) {
        Instance instance = Instance.get();
        try {
            if (checksCalls(instance)) {
                RecordClass records = RecordClass.of(given(type, "its class"), lookup);
                Class<?> resultClass = given(attributes).resultClass();
                RecordClass results = resultClass == null ? null : RecordClass.of(resultClass, lookup);
                return instance.registry()
                        .defineTracepoint(given(name, "its name"), records, results, given(attributes));
            }
        } catch (IllegalArgumentException | SecurityException | LinkageError e) {
            refuse(instance, "tracepoint " + name, "stays off", e);
        } finally {
            instance.messages().print();
        }
        return new CallSites(null);
    }

    @Override
    public <T> Attachment attach(@Nullable String name, @Nullable Class<T> type, @Nullable Consumer<? super T> probe) {
        return attachProbe(
                name,
                messages -> AttachedProbe.typed(
                        given(name, "the name"), given(type, "the class"), null, given(probe, "it"), messages));
    }

    @Override
    public <T> Attachment feed(
            String name, Class<T> type, @Nullable CallSites marker, @Nullable Consumer<? super T> probe) {
        return attachProbe(
                name,
                messages -> AttachedProbe.typed(name, type, given(marker, "its marker"), given(probe, "it"), messages));
    }

    @Override
    public Attachment attach(@Nullable String patterns, @Nullable Probe probe) {
        return attachProbe(
                patterns,
                messages -> AttachedProbe.generic(given(patterns, "the pattern"), given(probe, "it"), messages));
    }

    @Override
    public Attachment addStateDump(@Nullable Runnable callback) {
        Instance instance = Instance.get();
        try {
            if (instance.settings().enabled()) {
                return instance.stateDumps().add(given(callback, "its callback"), instance.registry());
            }
        } catch (IllegalArgumentException | SecurityException | LinkageError e) {
            refuse(instance, "a state dump", "is refused", e);
        } finally {
            instance.messages().print();
        }
        return NoOp.INSTANCE;
    }

    private static Attachment attachProbe(@Nullable String where, Function<StderrMessages, AttachedProbe> create) {
        Instance instance = Instance.get();
        try {
            if (instance.settings().enabled()) {
                AttachedProbe probe = create.apply(instance.messages());
                WriterPreloader.runOnce();
                instance.registry().attach(probe);
                return probe.callback().attachment(() -> instance.registry().detach(probe));
            }
        } catch (IllegalArgumentException | SecurityException | LinkageError e) {
            refuse(instance, "a probe on " + where, "is refused", e);
        } finally {
            instance.messages().print();
        }
        return NoOp.INSTANCE;
    }

    private static boolean checksCalls(Instance instance) {
        return instance.settings().enabled() || instance.settings().strict();
    }

    private static void refuse(Instance instance, String what, String outcome, Throwable cause) {
        if (instance.settings().strict() && cause instanceof IllegalArgumentException) {
            throw new IllegalArgumentException(what + " is wrong: " + cause.getMessage(), cause);
        }
        instance.messages()
                .addMistake(what + " " + outcome + ": " + (cause instanceof LinkageError ? cause : cause.getMessage()));
    }

    private static Attributes given(@Nullable Attributes attributes) {
        return given(attributes, "one of its attributes");
    }

    private static <T> T given(@Nullable T argument, String what) {
        if (argument == null) {
            throw new IllegalArgumentException(what + " is null");
        }
        return argument;
    }
}
