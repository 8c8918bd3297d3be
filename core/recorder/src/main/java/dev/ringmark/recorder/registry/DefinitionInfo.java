package dev.ringmark.recorder.registry;

import dev.ringmark.Level;
import dev.ringmark.format.EventType;
import dev.ringmark.probe.EventInfo;
import java.util.ArrayList;
import java.util.List;

/** A definition as generic probes see it. */
final class DefinitionInfo implements EventInfo {
    private record FieldInfo(String name, Class<?> type, String unit) implements EventInfo.Field {}

    private final EventType type;
    private final List<EventInfo.Field> fields;

    DefinitionInfo(Definition definition) {
        type = definition.type();
        List<EventInfo.Field> described = new ArrayList<>();
        List<dev.ringmark.format.Field> all = type.allFields();
        for (int i = 0; i < all.size(); i++) {
            described.add(new FieldInfo(
                    all.get(i).name(), definition.valueClass(i), all.get(i).unit()));
        }
        fields = List.copyOf(described);
    }

    @Override
    public String name() {
        return type.name();
    }

    @Override
    public Level level() {
        return Level.valueOf(type.level().name());
    }

    @Override
    public String description() {
        return type.description();
    }

    @Override
    public List<EventInfo.Field> fields() {
        return fields;
    }

    @Override
    public String toString() {
        return name();
    }
}
