package dev.ringmark.recorder;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.lookup;

import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.FieldSource;
import dev.ringmark.recorder.values.FilterBinder;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;

/**
 * Rejects a call at its site when every recording's filter does, before a method is called or the clock read. A call that
 * passes is filtered again, for each recording.
 */
final class Prefilter {
    private static final MethodHandle SAME = Handles.of(lookup(), Prefilter.class, "same");
    private static final MethodHandle IS_TEXT = Handles.of(lookup(), MarkerSink.class, "isText");

    private Prefilter() {}

    /** Whether there is anything to put in front. */
    static boolean applies(List<Outlet> outlets) {
        for (Outlet outlet : outlets) {
            if (outlet.admission() == null || outlet.admission().filter() == null) {
                return false;
            }
        }
        return !outlets.isEmpty();
    }

    /** For a marker, whose arguments may need converting first. Both handles are of {@link MarkCall#TYPE}. */
    static MethodHandle beforeConversion(
            MethodHandle target, List<Outlet> outlets, Carriage carriage, int directKinds) {
        MethodHandle filtered = before(target, outlets, carriage);
        FieldEncoder[] fields = carriage.slots().all();
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].bytes() < 0) {
                MethodHandle isText = FieldSource.fromSlot(FieldSource.FIRST_OBJECT + i, IS_TEXT);
                filtered = guardWithTest(dropArguments(isText, 0, int.class), filtered, target);
            }
        }
        return guardWithTest(MethodHandles.insertArguments(SAME, 0, directKinds), filtered, target);
    }

    /** For calls whose slots are as they are stored. */
    static MethodHandle before(MethodHandle target, List<Outlet> outlets, Carriage carriage) {
        MethodHandle passesAny = null;
        for (Outlet outlet : outlets) {
            Admission admission = Objects.requireNonNull(outlet.admission());
            MethodHandle passes = admission.bind(admission.filter(), carriage.source());
            passesAny = passesAny == null ? passes : guardWithTest(passesAny, FilterBinder.TRUE, passes);
        }
        return guardWithTest(dropArguments(Objects.requireNonNull(passesAny), 0, int.class), target, MarkCall.OFF);
    }

    static boolean same(int first, int second) {
        return first == second;
    }
}
