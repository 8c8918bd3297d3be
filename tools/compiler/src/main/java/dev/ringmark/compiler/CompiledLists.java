package dev.ringmark.compiler;

import com.sun.source.tree.CompilationUnitTree;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import org.jspecify.annotations.Nullable;

/** Finds the event list of a class that is already compiled, in the same jar or directory as its class file. */
final class CompiledLists {
    private final Javac javac;
    private final PluginOptions options;
    private final JavacCommand command;

    CompiledLists(Javac javac, PluginOptions options, JavacCommand command) {
        this.javac = javac;
        this.options = options;
        this.command = command;
    }

    /** Null if the class has none, or cannot be found. */
    @Nullable
    ClassList find(TypeElement type, CompilationUnitTree user) throws IOException {
        String name = javac.binaryName(type);
        String classFile = ListFiles.classFileOf(name);
        String address = addressFromJavac(type);
        if (address == null) {
            address = search(namedPath(), classFile);
        }
        if (address == null) {
            address = Objects.toString(CompiledLists.class.getClassLoader().getResource(classFile), null);
        }
        Path sourceRoot = SourceLayout.rootOf(user);
        if (address == null && sourceRoot != null) {
            address = search(SourceLayout.mavenClasses(sourceRoot), classFile);
        }
        return address == null ? null : readBeside(address, name);
    }

    /** JDK 18 added the method, and this class also runs on 17. */
    private @Nullable String addressFromJavac(TypeElement type) {
        try {
            Object file =
                    Elements.class.getMethod("getFileObjectOf", Element.class).invoke(javac.elements(), type);
            return file instanceof FileObject classFile ? classFile.toUri().toString() : null;
        } catch (ReflectiveOperationException olderJdk) {
            return null;
        }
    }

    private List<Path> namedPath() {
        List<Path> path = new ArrayList<>();
        if (options.classPath() != null) {
            path.addAll(split(List.of(options.classPath())));
        }
        for (Path modules : split(command.valuesOf("--module-path", "-p"))) {
            path.add(modules);
            SourceLayout.entriesOf(modules).forEach(path::add);
        }
        path.addAll(split(command.valuesOf("--class-path", "-classpath", "-cp")));
        return path;
    }

    private static List<Path> split(List<String> paths) {
        return paths.stream()
                .flatMap(path -> Arrays.stream(path.split(File.pathSeparator, -1)))
                .distinct()
                .flatMap(entry -> Optional.ofNullable(JavacCommand.pathOf(entry)).stream())
                .toList();
    }

    private static @Nullable String search(List<Path> path, String classFile) throws IOException {
        URL[] urls = new URL[path.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = path.get(i).toUri().toURL();
        }
        try (URLClassLoader finder = new URLClassLoader(urls, null)) {
            return Objects.toString(finder.findResource(classFile), null);
        }
    }

    private static @Nullable ClassList readBeside(String classAddress, String className) throws IOException {
        String list = ListFiles.listOf(className);
        if (classAddress.startsWith("jar:file:")) {
            Path jar = Path.of(URI.create(classAddress.substring("jar:".length(), classAddress.lastIndexOf("!/"))));
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                ZipEntry entry = zip.getEntry(list);
                return entry == null ? null : ListReader.read(zip.getInputStream(entry));
            }
        } else if (classAddress.startsWith("file:")) {
            Path file = SourceLayout.above(Path.of(URI.create(classAddress)), className.split("\\.", -1).length)
                    .resolve(list);
            if (Files.isRegularFile(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    return ListReader.read(in);
                }
            }
        }
        return null;
    }
}
