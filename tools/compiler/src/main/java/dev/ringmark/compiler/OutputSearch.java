package dev.ringmark.compiler;

import com.sun.source.tree.CompilationUnitTree;
import dev.ringmark.eventlist.ListFiles;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds the class output directory, which the supported API hides from a plug-in. Of all the likely directories, it is
 * the one in which a class file changes while javac reports writing that class. So a wrong guess is never written to.
 */
final class OutputSearch {
    private record Sources(@Nullable Path root, String module) {}

    private final Javac javac;
    private final PluginOptions options;
    private final JavacCommand command;
    private final Map<Sources, List<Path>> candidates = new HashMap<>();
    private final Map<Sources, Path> confirmed = new HashMap<>();

    private Sources sources = new Sources(null, "");
    private String classFile = "";
    private final Map<Path, String> statesBefore = new LinkedHashMap<>();

    OutputSearch(Javac javac, PluginOptions options, JavacCommand command) {
        this.javac = javac;
        this.options = options;
        this.command = command;
    }

    /** False where classes stay in memory, as under the source launcher and JShell. */
    boolean expectsFiles(CompilationUnitTree unit) {
        return !command.isSourceLauncher() && SourceLayout.rootOf(unit) != null;
    }

    void beforeWriting(TypeElement type, CompilationUnitTree unit) {
        ModuleElement module = javac.elements().getModuleOf(type);
        sources = new Sources(
                SourceLayout.rootOf(unit),
                module == null ? "" : module.getQualifiedName().toString());
        classFile = ListFiles.classFileOf(javac.binaryName(type));
        statesBefore.clear();
        if (!confirmed.containsKey(sources) && !command.isSourceLauncher()) {
            candidates
                    .computeIfAbsent(sources, this::candidatesFor)
                    .forEach(root -> statesBefore.put(root, stateIn(root)));
        }
    }

    /** The root of the directory that got the class, or null. */
    @Nullable
    Path afterWriting() {
        statesBefore.forEach((root, before) -> {
            if (!stateIn(root).equals(before)) {
                confirmed.putIfAbsent(sources, root);
            }
        });
        return confirmed.get(sources);
    }

    private List<Path> candidatesFor(Sources of) {
        List<String> named = new ArrayList<>(command.valuesOf("-d"));
        if (options.output() != null) {
            named.add(0, options.output());
        }
        Set<Path> roots = new LinkedHashSet<>();
        for (String name : named) {
            Path root = JavacCommand.pathOf(name);
            if (root != null) {
                roots.add(root);
                roots.add(root.resolve(of.module()));
            }
        }
        roots.addAll(directoriesOnOurPath());
        if (of.root() != null) {
            roots.add(of.root());
            roots.addAll(SourceLayout.usualOutputs(of.root()));
        }
        return roots.stream().map(Path::normalize).distinct().toList();
    }

    /** Build tools put the output on the class path. */
    private static List<Path> directoriesOnOurPath() {
        List<Path> directories = new ArrayList<>();
        try {
            for (URL url : Collections.list(OutputSearch.class.getClassLoader().getResources(""))) {
                if (url.getProtocol().equals("file")) {
                    directories.add(Path.of(url.toURI()));
                }
            }
        } catch (IOException | URISyntaxException ignored) {
            // The other places are tried, and a note says if none is right.
        }
        return directories;
    }

    private String stateIn(Path root) {
        try {
            BasicFileAttributes file = Files.readAttributes(root.resolve(classFile), BasicFileAttributes.class);
            return file.lastModifiedTime() + " " + file.size() + " " + file.fileKey();
        } catch (IOException absent) {
            return "";
        }
    }
}
