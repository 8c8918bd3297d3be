package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.PackageOpener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** What one {@link Library} hooks and calls. Types have their binary names, and parameters are as in {@link Signature}. */
public final class Declarations {
    final String name;
    final List<Hook> hooks = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();
    private final PackageOpener access;

    /** By the loader's unnamed module, which lives as long as the loader and cannot override {@code equals}. */
    private final Map<Module, Optional<String>> lackByLoader = Collections.synchronizedMap(new WeakHashMap<>());

    Declarations(String name, PackageOpener access) {
        this.name = name;
        this.access = access;
    }

    /** Hooks each matching method that the type itself declares. A constructor is named {@code <init>}. */
    public Hook hook(String type, String method, String... parameters) {
        Hook hook = new Hook(new Signature(type, method, List.of(parameters)));
        hooks.add(hook);
        return hook;
    }

    /** The first match in the type or its supertypes. It takes at most two arguments. */
    public Member method(String type, String method, String... parameters) {
        return add(new Member(new Signature(type, method, List.of(parameters)), false, access));
    }

    public Member field(String type, String field) {
        return add(new Member(new Signature(type, field, List.of()), true, access));
    }

    /** The first thing that the version in that loader lacks, or null if it fits. */
    @Nullable
    String lackIn(@Nullable ClassLoader loader) {
        Module key = loader == null ? Object.class.getModule() : loader.getUnnamedModule();
        Optional<String> lack = lackByLoader.get(key);
        if (lack == null) {
            // Outside the map's lock, since this calls the loader.
            lack = findLack(new ClassFiles(loader));
            lackByLoader.put(key, lack);
        }
        return lack.orElse(null);
    }

    private Optional<String> findLack(ClassFiles files) {
        Map<String, Optional<ClassNode>> types = new HashMap<>();
        for (Hook hook : hooks) {
            if (!hook.isOptional && !hook.includesSubtypes) {
                Optional<ClassNode> type = types.computeIfAbsent(
                        hook.signature.type(), name -> Optional.ofNullable(files.read(name, ClassReader.SKIP_DEBUG)));
                if (type.isEmpty() || type.get().methods.stream().noneMatch(hook::weaves)) {
                    return Optional.of(hook.signature.toString());
                }
            }
        }
        return members.stream()
                .filter(member -> !member.isOptional && !member.existsIn(files))
                .map(member -> member.signature.toString())
                .findFirst();
    }

    private Member add(Member member) {
        members.add(member);
        return member;
    }
}
