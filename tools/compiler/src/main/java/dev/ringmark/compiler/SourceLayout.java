package dev.ringmark.compiler;

import com.sun.source.tree.CompilationUnitTree;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where build tools that run javac in their own process keep classes, relative to the sources. */
final class SourceLayout {
    /** As deep as {@code build/generated/sources/annotationProcessor/java/main}. */
    private static final int MAX_LEVELS_BELOW_PROJECT = 6;

    /** Each directory in one of these may be a class output: Maven's, Gradle's and IntelliJ IDEA's. */
    private static final List<String> OUTPUT_PARENTS =
            List.of("target", "build/classes/java", "out/production", "out/test");

    private SourceLayout() {}

    /** The directory in which the packages begin. Null if the source is no file. */
    static @Nullable Path rootOf(CompilationUnitTree unit) {
        URI source = unit.getSourceFile().toUri();
        if (!"file".equals(source.getScheme()) || source.isOpaque()) {
            return null;
        }
        Path directory = Path.of(source).getParent();
        if (directory == null || unit.getPackageName() == null) {
            return directory;
        }
        Path packagePath = Path.of("", unit.getPackageName().toString().split("\\.", -1));
        return directory.endsWith(packagePath) ? above(directory, packagePath.getNameCount()) : directory;
    }

    static Path above(Path path, int levels) {
        Path parent = path.getParent();
        return levels == 0 || parent == null ? path : above(parent, levels - 1);
    }

    static List<Path> usualOutputs(Path sourceRoot) {
        List<Path> outputs = new ArrayList<>();
        for (int level = 0; level <= MAX_LEVELS_BELOW_PROJECT; level++) {
            for (String parent : OUTPUT_PARENTS) {
                outputs.addAll(entriesOf(above(sourceRoot, level).resolve(parent)));
            }
        }
        return outputs;
    }

    /** The main classes of the Maven project that has these sources, which are on the class path of its tests. */
    static List<Path> mavenClasses(Path sourceRoot) {
        Path project = above(sourceRoot, 3);
        return Files.isRegularFile(project.resolve("pom.xml")) ? List.of(project.resolve("target/classes")) : List.of();
    }

    /** Empty if it is not a readable directory. */
    static List<Path> entriesOf(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (IOException absent) {
            return List.of();
        }
    }
}
