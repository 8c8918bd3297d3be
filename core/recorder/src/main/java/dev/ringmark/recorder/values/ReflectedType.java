package dev.ringmark.recorder.values;

import dev.ringmark.NotRecorded;
import dev.ringmark.format.tracepoint.JavaType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class, and the means to read its components if it is a record. */
final class ReflectedType implements JavaType {
    private final Class<?> type;
    private final MethodHandles.@Nullable Lookup callersLookup;
    private final MethodHandles.@Nullable Lookup access;
    private @Nullable Set<String> plainAccessors;

    ReflectedType(Class<?> type, MethodHandles.@Nullable Lookup callersLookup) {
        this.type = type;
        this.callersLookup = callersLookup;
        access = type.isRecord() ? accessTo(type, callersLookup) : null;
    }

    Class<?> type() {
        return type;
    }

    @Override
    public String name() {
        return type.getTypeName();
    }

    @Override
    public boolean isEnum() {
        return type.isEnum();
    }

    @Override
    public @Nullable List<Component> components() {
        if (access == null) {
            return null;
        }
        List<Component> components = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            components.add(new Component(
                    component.getName(),
                    new ReflectedType(component.getType(), callersLookup),
                    component.isAnnotationPresent(NotRecorded.class)));
        }
        return components;
    }

    boolean isClosedRecord() {
        return type.isRecord() && access == null;
    }

    /** Never uses a hand-written accessor, which could throw, block, or return a different value each time. */
    MethodHandle getter(Component component) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = Objects.requireNonNull(access);
        Class<?> componentType = ((ReflectedType) component.type()).type;
        if (!componentType.isPrimitive()) {
            plainAccessors = plainAccessors == null ? PlainAccessors.of(type) : plainAccessors;
            if (plainAccessors.contains(component.name())) {
                return lookup.findVirtual(type, component.name(), MethodType.methodType(componentType));
            }
        }
        return lookup.findGetter(type, component.name(), componentType);
    }

    private static MethodHandles.@Nullable Lookup accessTo(
            Class<?> type, MethodHandles.@Nullable Lookup callersLookup) {
        Module ours = ReflectedType.class.getModule();
        boolean open = type.getModule().isOpen(type.getPackageName(), ours);
        if (open) {
            ours.addReads(type.getModule());
        }
        MethodHandles.Lookup lookup = open ? MethodHandles.lookup() : callersLookup;
        try {
            return lookup == null ? null : MethodHandles.privateLookupIn(type, lookup);
        } catch (IllegalAccessException inAnotherModule) {
            return null;
        }
    }
}
