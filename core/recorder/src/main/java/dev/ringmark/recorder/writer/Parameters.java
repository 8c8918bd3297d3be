package dev.ringmark.recorder.writer;

import dev.ringmark.recorder.bytecode.Variable;
import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.SpanEnding;
import java.util.ArrayList;
import java.util.List;

/** The parameters in which arguments reach a generated {@link EventWriter#write} or {@link SpanEnding#finish}. */
final class Parameters {
    final Variable kinds = new Variable(int.class);
    final List<Variable> bits = new ArrayList<>();
    final List<Variable> objects = new ArrayList<>();

    Parameters(int objectCount) {
        for (int i = 0; i < objectCount; i++) {
            objects.add(new Variable(Object.class));
        }
        for (int i = 0; i < ArgumentKinds.MAX_UNBOXED; i++) {
            bits.add(new Variable(long.class));
        }
    }

    List<Variable> all() {
        List<Variable> all = new ArrayList<>(List.of(kinds));
        all.addAll(bits);
        all.addAll(objects);
        return all;
    }
}
