package dev.ringmark.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Sources laid out as for Maven, and compiled by the real javac in this process, where the plug-in starts by itself. */
final class Project {
    private static final String IMPORTS = "import dev.ringmark.*; import static dev.ringmark.Attribute.*;"
            + " import java.util.*; import java.util.function.*; import java.time.*;";

    private final Path root;
    private final List<String> expected = new ArrayList<>();

    Project(Path root) {
        this.root = root;
    }

    Path classes() {
        return root.resolve("target/classes");
    }

    /** A line that ends in {@code // text} must get one error that contains the text. Other lines must get none. */
    Project source(String className, String body) throws IOException {
        Path file = fileOf(className);
        Files.createDirectories(file.getParent());
        Files.writeString(
                file, "package " + className.substring(0, className.lastIndexOf('.')) + "; " + IMPORTS + body);
        return this;
    }

    /** Compiles the classes in this order, and compares all that javac says with the sources' comments. */
    void assertCompiles(List<String> options, String... classNames) throws IOException {
        expected.clear();
        for (String className : classNames) {
            List<String> lines = Files.readAllLines(fileOf(className));
            for (int i = 0; i < lines.size(); i++) {
                int comment = lines.get(i).indexOf(" // ");
                if (comment >= 0) {
                    expected.add(fileOf(className).getFileName() + ":" + (i + 1) + " ERROR "
                            + lines.get(i).substring(comment + 4));
                }
            }
        }
        assertThat(compile(options, classNames).stream().map(this::asExpected))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    void assertCompiles(String... classNames) throws IOException {
        assertCompiles(List.of(), classNames);
    }

    /** Each diagnostic as {@code File.java:LINE KIND message}. */
    List<String> compile(List<String> moreOptions, String... classNames) throws IOException {
        Files.createDirectories(classes());
        Files.writeString(root.resolve("pom.xml"), "");
        List<String> options = new ArrayList<>(List.of(
                "-Xlint:all", "-Werror", "-Xmaxerrs", "1000", "-d", classes().toString()));
        options.addAll(List.of("-cp", classPath()));
        options.addAll(moreOptions);
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        StringWriter crashes = new StringWriter();
        try (StandardJavaFileManager files = javac.getStandardFileManager(said, Locale.ROOT, StandardCharsets.UTF_8)) {
            var sources = files.getJavaFileObjectsFromPaths(
                    Arrays.stream(classNames).map(this::fileOf).toList());
            boolean passed =
                    javac.getTask(crashes, files, said, options, null, sources).call();
            assertThat(crashes.toString()).isEmpty();
            assertThat(passed)
                    .isEqualTo(said.getDiagnostics().stream().allMatch(each -> each.getKind() == Diagnostic.Kind.NOTE));
        }
        return said.getDiagnostics().stream()
                .map(each -> (each.getSource() == null
                                ? ""
                                : Path.of(each.getSource().toUri()).getFileName()) + ":" + each.getLineNumber() + " "
                        + each.getKind() + " " + each.getMessage(Locale.ROOT))
                .toList();
    }

    String classPath() {
        return Path.of(URI.create(dev.ringmark.Marker.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                + File.pathSeparator
                + classes();
    }

    Path listFile(String className) {
        return classes().resolve(ListFiles.listOf(className));
    }

    ClassList list(String className) throws IOException {
        try (InputStream in = Files.newInputStream(listFile(className))) {
            return ListReader.read(in);
        }
    }

    private String asExpected(String diagnostic) {
        return expected.stream()
                .filter(each -> {
                    int text = each.indexOf(" ERROR ") + " ERROR ".length();
                    return diagnostic.startsWith(each.substring(0, text)) && diagnostic.contains(each.substring(text));
                })
                .findFirst()
                .orElse(diagnostic);
    }

    private Path fileOf(String className) {
        return root.resolve("src/main/java").resolve(className.replace('.', '/') + ".java");
    }
}
