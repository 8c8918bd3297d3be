package dev.ringmark.agent.methods;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.agent.weaving.ArgumentPacking;
import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.JdkClasses;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.ProbeField;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.spi.RecorderSpan;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Defines the event of a chosen method, and gives {@link Bridge} one method handle for its beginning. The JVM compiles
 * that with the marker or tracepoint as a constant, as it does a hand-written span.
 */
final class ProbeFactory {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final SourceTarget target;
    private final PackageOpener access;
    private final Consumer<String> warnings;
    private final RecordClasses records = new RecordClasses();
    private final ImplementationGuards guards = new ImplementationGuards();
    private final SuspendedCalls suspended;

    /** Read directly, since the service may override {@code getMessage}. */
    private final Field message;

    ProbeFactory(SourceTarget target, PackageOpener access, Consumer<String> warnings) {
        this.target = target;
        this.access = access;
        this.warnings = warnings;
        try {
            message = access.open(Throwable.class.getDeclaredField("detailMessage"));
        } catch (NoSuchFieldException e) {
            throw new LinkageError(e.toString(), e);
        }
        suspended = new SuspendedCalls(new Continuations(access), this::describe, target::countLoss);
        loadClassesOfFailures();
    }

    /**
     * Preloads them: a call's first failure may be a stack overflow, where loading a class makes the JVM print an
     * assertion.
     */
    private void loadClassesOfFailures() {
        fail(RecorderSpan.OFF, new Throwable(SafeText.of(this)));
        // Looked up when an error passes through a buffer's methods. Its name differs between JDKs.
        JdkClasses.load("jdk.internal.misc.ScopedMemoryAccess$Scope$ScopedAccessError");
        JdkClasses.load("jdk.internal.misc.ScopedMemoryAccess$ScopedAccessError");
    }

    /** Returns the probe's id. */
    int make(ProbeChoice choice) {
        try {
            MethodHandle begin = choice.columns().isEmpty() ? plain(choice) : withValues(choice);
            return Bridge.add(guarded(begin.asType(ArgumentPacking.TYPE), choice), this::fail, choice.isInJdk());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    /** Returns the id of the probe that ends the calls of {@code suspend} functions. */
    int makeResumption() {
        try {
            return Bridge.add(suspended.resumption(), this::fail, false);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    void forgetCollectedCalls() {
        suspended.forgetCollected();
    }

    /** Leaves out the entries into the method that are not calls of their own. */
    private MethodHandle guarded(MethodHandle begin, ProbeChoice choice) throws ReflectiveOperationException {
        ProbeChoice.Supertype supertype = choice.supertype();
        ProbeField continuation = choice.continuation();
        String group = supertype == null ? null : supertype.group();
        MethodHandle once = begin;
        if (continuation != null) {
            once = suspended.around(begin, choice.packing().getter(continuation), group);
        } else if (group != null) {
            once = guards.ifOutermost(group, begin);
        }
        return supertype == null
                ? once
                : guards.ifInstanceOf(supertype.name(), choice.packing().getter(ProbeChoice.RECEIVER), once);
    }

    private MethodHandle plain(ProbeChoice choice) throws ReflectiveOperationException {
        Marker marker = target.define(() -> Marker.define(SpanNames.fit(choice.name()), ""));
        MethodHandle span = LOOKUP.findVirtual(Marker.class, "span", MethodType.methodType(Span.class));
        return MethodHandles.dropArguments(
                confined(span.bindTo(marker), choice), 0, ArgumentPacking.TYPE.parameterList());
    }

    private MethodHandle withValues(ProbeChoice choice) throws ReflectiveOperationException {
        List<ProbeField> arguments =
                choice.columns().stream().filter(column -> !column.isResult()).toList();
        List<ProbeField> results =
                choice.columns().stream().filter(ProbeField::isResult).toList();
        Class<? extends Record> record = records.of(arguments);
        List<Attribute> attributes = new ArrayList<>();
        attributes.add(Attribute.operation(choice.columns().stream()
                .filter(ProbeField::inOperation)
                .map(ProbeField::name)
                .toArray(String[]::new)));
        if (!results.isEmpty()) {
            // With a threshold a call is one event, which has both its arguments and its result.
            attributes.addAll(List.of(Attribute.threshold(Duration.ZERO), Attribute.result(records.of(results))));
        }
        Tracepoint<?> tracepoint = target.define(
                () -> Tracepoint.define(SpanNames.fit(choice.name()), record, attributes.toArray(Attribute[]::new)));
        MethodHandle span = LOOKUP.findVirtual(
                        Tracepoint.class, "span", MethodType.methodType(Span.class, Record.class))
                .bindTo(tracepoint)
                .asType(MethodType.methodType(Span.class, record));
        MethodHandle begin = fedFromRoots(
                MethodHandles.filterReturnValue(constructorOf(record), confined(span, choice)),
                arguments,
                choice.packing());
        if (results.isEmpty()) {
            return begin;
        }
        MethodHandle pending = LOOKUP.findConstructor(
                PendingCall.class, MethodType.methodType(void.class, MethodHandle.class, Span.class));
        return MethodHandles.filterReturnValue(begin, pending.bindTo(ending(results)));
    }

    /** As {@link PendingCall} takes it. */
    private MethodHandle ending(List<ProbeField> results) throws ReflectiveOperationException {
        Class<? extends Record> record = records.of(results);
        MethodHandle end = LOOKUP.findVirtual(Span.class, "end", MethodType.methodType(void.class, Object.class))
                .asType(MethodType.methodType(void.class, Span.class, record));
        end = MethodHandles.collectArguments(end, 1, constructorOf(record));
        int[] sources = new int[1 + results.size()];
        for (int i = 1; i < sources.length; i++) {
            ProbeField column = results.get(i - 1);
            MethodHandle reader = reader(column);
            end = MethodHandles.filterArguments(
                    end, i, reader.asType(reader.type().changeReturnType(column.type())));
            sources[i] = column.hasPrimitiveRoot() ? 1 : 2;
        }
        return MethodHandles.permuteArguments(
                end, MethodType.methodType(void.class, Span.class, long.class, Object.class), sources);
    }

    /** A call ends on the thread on which it began, unless it can suspend. */
    private static MethodHandle confined(MethodHandle begin, ProbeChoice choice) throws ReflectiveOperationException {
        if (choice.continuation() != null) {
            return begin;
        }
        return MethodHandles.filterReturnValue(
                begin, LOOKUP.findStatic(RecorderSpan.class, "confine", MethodType.methodType(Span.class, Span.class)));
    }

    private static MethodHandle constructorOf(Class<?> record) throws IllegalAccessException {
        return LOOKUP.unreflectConstructor(record.getConstructors()[0]);
    }

    /** Adapts a handle that takes the fields' values to one that takes what {@link ArgumentPacking} passes. */
    private MethodHandle fedFromRoots(MethodHandle consumer, List<ProbeField> columns, ArgumentPacking passing)
            throws ReflectiveOperationException {
        MethodHandle[] readers = new MethodHandle[columns.size()];
        int[] slots = new int[columns.size()];
        for (int i = 0; i < readers.length; i++) {
            MethodHandle reader =
                    MethodHandles.filterReturnValue(passing.unpacker(columns.get(i)), reader(columns.get(i)));
            readers[i] =
                    reader.asType(reader.type().changeReturnType(consumer.type().parameterType(i)));
            slots[i] = passing.slotOf(columns.get(i));
        }
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(consumer, 0, readers),
                ArgumentPacking.TYPE.changeReturnType(consumer.type().returnType()),
                slots);
    }

    /** From the root, as a {@code long} or an {@code Object}, to what is stored. */
    private MethodHandle reader(ProbeField column) throws ReflectiveOperationException {
        if (column.hasPrimitiveRoot()) {
            return ArgumentPacking.narrower(column.root());
        } else if (column.fields().isEmpty()) {
            return column.type() == String.class
                    ? LOOKUP.findStatic(SafeText.class, "of", MethodType.methodType(String.class, Object.class))
                    : MethodHandles.identity(Object.class);
        }
        return LOOKUP.findVirtual(FieldPath.class, "read", MethodType.genericMethodType(1))
                .bindTo(new FieldPath(column, access, warnings));
    }

    private void fail(Object call, Throwable thrown) {
        String reason = null;
        try {
            reason = describe(thrown);
        } finally {
            OpenCall.endFailed(call, reason);
        }
    }

    private String describe(Throwable thrown) {
        try {
            Object text = message.get(thrown);
            return text == null
                    ? thrown.getClass().getName()
                    : thrown.getClass().getName() + ": " + text;
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.toString(), e);
        }
    }
}
