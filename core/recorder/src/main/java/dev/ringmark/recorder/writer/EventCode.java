package dev.ringmark.recorder.writer;

import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.RecordedType;
import dev.ringmark.recorder.bytecode.Label;
import dev.ringmark.recorder.bytecode.MethodBuilder;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.ring.Clock;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.ThreadAnnouncer;
import dev.ringmark.ring.ThreadSlots;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Generates the code that claims room in a ring for one event, stores its context and fields, and publishes it. */
final class EventCode {
    private static final Method ANNOUNCE = Methods.of(ThreadAnnouncer.class, "announce");
    private static final Method READ_CLOCK = Methods.of(Clock.class, "read");
    private static final Method TIME_OF = Methods.of(Clock.class, "timeNs");
    private static final Method CPU_OF = Methods.of(Clock.class, "cpu");
    private static final Method TRY_CLAIM = Methods.of(ThreadSlots.class, "tryClaim");
    private static final Method CLAIM = Methods.of(RingSet.class, "claim", long.class, int.class, int.class, int.class);
    private static final Method BYTES = Methods.of(RingWriter.class, "bytes");
    private static final Method FIELDS_OFFSET = Methods.of(RingWriter.class, "fieldsOffset");
    private static final Method EVENT_TIME = Methods.of(RingWriter.class, "eventTimeNs");
    private static final Method PUBLISH = Methods.of(RingWriter.class, "publish");
    private static final Method CAPTURE_STACK = Methods.of(StackTraces.class, "capture");
    private static final Method LOOSE_BOUND = Methods.of(Encoding.class, "addLooseBound");
    private static final Method TIGHT_BOUND = Methods.of(Encoding.class, "addTightBound");
    private static final Method ADD_ARRAY = Methods.of(Encoding.class, "addArray");
    private static final Method PUT_SCALAR = Methods.of(Encoding.class, "putScalar");
    private static final Method PUT_TAG = Methods.of(Encoding.class, "putTag");
    private static final Method PUT_TEXT = Methods.of(Encoding.class, "putText");
    private static final Method PUT_NULL_TEXT = Methods.of(Encoding.class, "putNullText");
    private static final Method PUT_TRACE_ID = Methods.of(Encoding.class, "putTraceId");
    private static final Method PUT_STACK = Methods.of(Encoding.class, "putStack");
    private static final Method PUT_ARRAY = Methods.of(ArrayEncoder.class, "put");
    private static final Method SKIP = Methods.of(RecordingTarget.class, "skip");
    private static final Method COUNT_LOSS = Methods.of(RecordingTarget.class, "countLoss");
    private static final java.lang.reflect.Field RING_STATE = Methods.field(RingWriter.class, "state");

    /** The clock's time, and after {@link #claim} the event's actual timestamp, which may be slightly later. */
    final Variable timeNs = new Variable(long.class);

    private final Variable reading = new Variable(long.class);
    private final Variable ring = new Variable(RingWriter.class);
    private final Variable stack = new Variable(String.class);
    private final Variable bytes = new Variable(int.class);
    private final Variable out = new Variable(ByteBuffer.class);
    private final Variable offset = new Variable(int.class);

    private final MethodBuilder code;
    private final RecordingTarget destination;
    private final Variable traceId;
    private final Label guarded;

    /**
     * Starts the {@code try} range that {@link #catchFailures} ends.
     *
     * @param traceId in scope by the time of the event; it may hold null unless the recording stores it
     */
    EventCode(MethodBuilder code, RecordingTarget destination, Variable traceId) {
        this.code = code;
        this.destination = destination;
        this.traceId = traceId;
        code.clear(ring);
        code.clear(reading);
        code.clear(timeNs);
        guarded = code.label();
    }

    /** If sampling, a rate limit or a missing declaration drops the event, counts {@code events} and jumps. */
    void admit(int events, Label skipped) {
        if (destination.maySkip()) {
            Label admitted = code.label();
            Variable cause = new Variable(LossCause.class);
            code.call(SKIP, destination, traceId);
            code.store(cause);
            code.jumpIfNull(true, cause, admitted);
            code.call(COUNT_LOSS, destination, cause, events);
            code.jump(skipped);
            code.place(admitted);
        }
    }

    /** Captures a stack trace for the event, if the recording asks for one. */
    void captureStack() {
        if (destination.recorded().withStack()) {
            code.call(CAPTURE_STACK);
            code.store(stack);
        }
    }

    void readClock() {
        ThreadAnnouncer announcer = destination.rings().announcer();
        if (announcer != null) {
            // Before the reading, so that the consumer knows the thread at every switch from that time on.
            code.call(ANNOUNCE, announcer);
        }
        Clock clock = destination.rings().clock();
        code.call(READ_CLOCK, clock);
        code.store(reading);
        code.call(TIME_OF, clock, reading);
        code.store(timeNs);
    }

    /** Claims a ring by the fast path, then by the slow path. If both fail, the loss is counted and the code jumps. */
    void claim(int eventId, List<Field> fields, Map<String, FieldVariables> values, Label lost) {
        Variable cpu = new Variable(int.class);
        code.call(CPU_OF, destination.rings().clock(), reading);
        code.store(cpu);
        Label claimed = code.label();
        measure(fields, values, LOOSE_BOUND);
        code.call(TRY_CLAIM, destination.rings().slots(), timeNs, cpu, eventId, bytes);
        code.store(ring);
        code.jumpIfNull(false, ring, claimed);
        measure(fields, values, TIGHT_BOUND);
        code.call(CLAIM, destination.rings(), timeNs, cpu, eventId, bytes);
        code.store(ring);
        code.jumpIfNull(true, ring, lost);
        code.place(claimed);
        code.call(EVENT_TIME, ring);
        code.store(timeNs);
    }

    /** Nothing that can throw may follow before {@link #catchFailures}, which would abandon a released ring. */
    void publish(List<Field> fields, Map<String, FieldVariables> values) {
        code.call(BYTES, ring);
        code.store(out);
        code.call(FIELDS_OFFSET, ring);
        code.store(offset);
        if (destination.recorded().withTraceId()) {
            advance(PUT_TRACE_ID, offset, out, traceId);
        }
        if (code.isInScope(stack)) {
            advance(PUT_STACK, offset, out, stack);
        }
        put(fields, values);
        code.call(PUBLISH, ring, offset);
    }

    /**
     * Starts the handler, which abandons the ring and counts the events as lost. Code must not fall through into it.
     */
    void catchFailures(int events) {
        var unused = code.catchAll(guarded, code.offset());
        Label released = code.label();
        code.jumpIfNull(true, ring, released);
        // A field store, since a call could overflow the stack again.
        code.setField(ring, RING_STATE, RingWriter.ABANDONED);
        code.place(released);
        code.call(COUNT_LOSS, destination, LossCause.WRITER_FAILED, events);
    }

    private void measure(List<Field> fields, Map<String, FieldVariables> values, Method textBound) {
        boolean withStack = code.isInScope(stack);
        int contextBytes =
                (destination.recorded().withTraceId() ? RecordedType.TRACE_ID_BYTES : 0) + (withStack ? 1 : 0);
        code.assign(bytes, contextBytes + fixedBytes(fields));
        if (withStack) {
            code.call(textBound, bytes, stack);
            code.store(bytes);
        }
        addVariableBytes(fields, values, textBound);
    }

    private static int fixedBytes(List<Field> fields) {
        int fixed = 0;
        for (Field field : fields) {
            FieldType type = field.type();
            if (!(type instanceof FieldType.Array)) {
                fixed += type.fixedBytes()
                        + (type instanceof FieldType.MaybeNull ? fixedBytes(FieldVariables.Tagged.partsOf(type)) : 0);
            }
        }
        return fixed;
    }

    private void addVariableBytes(List<Field> fields, Map<String, FieldVariables> values, Method textBound) {
        for (Field field : fields) {
            FieldVariables value = values.get(field.name());
            if (value instanceof FieldVariables.Text text) {
                code.call(textBound, bytes, text.text());
                code.store(bytes);
            } else if (value instanceof FieldVariables.Elements elements) {
                code.call(ADD_ARRAY, bytes, encoderOf(field), elements.array());
                code.store(bytes);
            } else if (value instanceof FieldVariables.Tagged tagged) {
                addVariableBytes(FieldVariables.Tagged.partsOf(field.type()), tagged.parts(), textBound);
            }
        }
    }

    private void put(List<Field> fields, Map<String, FieldVariables> values) {
        for (Field field : fields) {
            FieldVariables value = Objects.requireNonNull(values.get(field.name()));
            if (value instanceof FieldVariables.Scalar scalar) {
                advance(PUT_SCALAR, offset, out, scalar.bits(), field.type().fixedBytes());
            } else if (value instanceof FieldVariables.Text text) {
                putText(text);
            } else if (value instanceof FieldVariables.Elements elements) {
                advance(PUT_ARRAY, encoderOf(field), offset, out, elements.array());
            } else if (value instanceof FieldVariables.Tagged tagged) {
                Label absent = code.label();
                advance(PUT_TAG, offset, out, tagged.present());
                code.push(tagged.present());
                code.jumpIf(false, absent);
                put(FieldVariables.Tagged.partsOf(field.type()), tagged.parts());
                code.place(absent);
            }
        }
    }

    /** The null check is generated so that each field has its own branch profile. A span's failure is mostly null. */
    private void putText(FieldVariables.Text text) {
        Label done = code.label();
        Label isNull = code.label();
        code.jumpIfNull(true, text.text(), isNull);
        advance(PUT_TEXT, offset, ring, text.text(), text.bitsOperand());
        code.jump(done);
        code.place(isNull);
        advance(PUT_NULL_TEXT, offset, out);
        code.place(done);
    }

    private void advance(Method put, Object... operands) {
        code.call(put, operands);
        code.store(offset);
    }

    private static ArrayEncoder encoderOf(Field field) {
        return new ArrayEncoder(((FieldType.Array) field.type()).element().fixedBytes());
    }
}
