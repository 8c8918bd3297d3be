package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiHasAccessModifier;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release wrote and promised, as {@code tests/released/capture} kept it, still works. */
@ParameterizedClass
@MethodSource("releases")
class CompatibilityIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Parameter
    Path release;

    static List<Path> releases() throws IOException {
        try (Stream<Path> entries = Files.list(Product.CHECKOUT.resolve("tests/released"))) {
            return entries.filter(Files::isDirectory).sorted().toList();
        }
    }

    @Test
    void itsTracesDecodeAsTheyDid() throws Exception {
        assertKept("traces.json", output("print", release.resolve("traces"), "--format=json", "--losses"));
        assertKept("stats.json", output("stats", release.resolve("traces"), "--format=json"));
    }

    @Test
    void theRingsOfItsDeadProcessAreRecovered() throws Exception {
        output("recover", "--from", copy("rings"), "-o", sandbox.output());

        assertKept("rings.json", output("print", sandbox.output(), "--format=json", "--losses"));
    }

    @Test
    void itsSpoolIsDelivered() throws Exception {
        output("send", copy("spools"), "--to", new RelayRig(sandbox).start().port());

        assertKept("spools.json", output("print", sandbox.output(), "--format=json"), "time");
    }

    @Test
    void itsDatasetKnowsItsChunks() throws Exception {
        Exit exit = sandbox.tool("export", release.resolve("traces"), "--format=parquet", "-o", copy("dataset"))
                .run();

        assertThat(exit.assertStatus(0).onlyMessage()).contains("wrote 0 chunks");
    }

    @Test
    void itsDatasetTakesNewTraces() throws Exception {
        Path dataset = copy("dataset");
        output("recover", "--from", copy("rings"), "-o", sandbox.output());
        output("export", sandbox.output(), "--format=parquet", "-o", dataset);

        String count = "SELECT count(*) AS rows, count(operation) AS operations FROM ";
        String files = "read_parquet('" + dataset + "/events/event=db%3Aquery/*/*/*', union_by_name = true)";
        assertThat(output("sql", sandbox.output(), "--format=csv", count + files))
                .isEqualTo(
                        output("sql", release.resolve("traces"), sandbox.output(), "--format=csv", count + "db_query"));
    }

    @Test
    void itsConfigFileMeansTheSame() throws Exception {
        DaemonRig rig = new DaemonRig(sandbox);
        Files.copy(release.resolve("daemon.conf"), sandbox.directory().resolve("daemon.conf"));
        Files.writeString(sandbox.directory().resolve("token"), "an-example-of-a-token");
        rig.start();

        assertKept("status.json", rig.status().toString(), "run_directory", "id", "output", "path", "sender");
    }

    @Test
    void itsCommandsAndOptionsRemain() throws Exception {
        List<String> lines = Files.readAllLines(release.resolve("options.txt"));
        Map<String, List<String>> now = new HashMap<>();
        output(sandbox.command(
                        Product.java(),
                        "-cp",
                        Product.LIB + "/tools/*" + File.pathSeparator + Product.TEST_CLASSES,
                        Options.class.getName()))
                .lines()
                .map(line -> List.of(line.split(" ")))
                .forEach(words -> now.put(words.get(0), words));

        assertThat(lines)
                .hasSizeGreaterThan(20)
                .allSatisfy(line -> assertThat(now.get(line.split(" ", 2)[0])).contains(line.split(" ")));
    }

    @Test
    void itsClassesAndMethodsRemain() throws Exception {
        List<Path> jars = publicJars();

        assertThat(broken(jars)).isEmpty();
        assertThat(broken(jars.stream()
                        .filter(jar -> !jar.equals(Product.RECORDER_JAR))
                        .toList()))
                .contains("dev.ringmark.recording.Recording");
    }

    @Test
    void onlyTheDocumentedPackagesAreExported() throws IOException {
        assertThat(ModuleFinder.of(publicJars().toArray(Path[]::new)).findAll().stream()
                        .flatMap(module -> module.descriptor().exports().stream())
                        .filter(exported -> !exported.isQualified())
                        .map(ModuleDescriptor.Exports::source))
                .containsExactlyInAnyOrderElementsOf(Pattern.compile("(?m)^\\| `(dev\\.ringmark[\\w.]*)` \\|")
                        .matcher(Manual.read("docs/installing.md"))
                        .results()
                        .map(row -> row.group(1))
                        .toList());
    }

    private static List<Path> publicJars() throws IOException {
        List<Path> jars = new ArrayList<>(FileTrees.files(Product.LIB.resolve("integrations")));
        jars.addAll(List.of(
                Product.API_JAR,
                Product.RECORDER_JAR,
                Product.LIB.resolve("demo/ringmark-histogram.jar"),
                Product.LIB.resolve("tools/ringmark-decoder.jar")));
        return jars;
    }

    private List<String> broken(List<Path> jars) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getClassPathEntries()
                .addAll(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        return new JarArchiveComparator(options)
                        .compare(
                                List.of(new JApiCmpArchive(
                                        release.resolve("api.jar").toFile(), "old")),
                                jars.stream()
                                        .map(jar -> new JApiCmpArchive(jar.toFile(), "new"))
                                        .toList())
                        .stream()
                        .filter(type -> type.getOldClass().isPresent()
                                && visibleChanges(type)
                                        .anyMatch(
                                                change -> !change.isBinaryCompatible() || !change.isSourceCompatible()))
                        .map(JApiClass::getFullyQualifiedName)
                        .toList();
    }

    /** japicmp also reports members that only their package can see. */
    private static Stream<JApiCompatibilityChange> visibleChanges(JApiClass type) {
        Set<AccessModifier> visible = Set.of(AccessModifier.PUBLIC, AccessModifier.PROTECTED);
        Stream<JApiCompatibility> members = Stream.of(type.getMethods(), type.getConstructors(), type.getFields())
                .<JApiHasAccessModifier>flatMap(List::stream)
                .filter(member -> member.getAccessModifier()
                        .getOldModifier()
                        .map(visible::contains)
                        .orElse(true))
                .map(JApiCompatibility.class::cast);
        return Stream.of(Stream.of(type, type.getSuperclass()), type.getInterfaces().stream(), members)
                .<JApiCompatibility>flatMap(parts -> parts)
                .flatMap(part -> part.getCompatibilityChanges().stream());
    }

    private Path copy(String name) throws IOException {
        Path copy = sandbox.directory().resolve(name);
        FileTrees.copy(release.resolve(name), copy);
        return copy;
    }

    private String output(Object... arguments) throws IOException, InterruptedException {
        return output(sandbox.tool(arguments));
    }

    private static String output(Command command) throws IOException, InterruptedException {
        return command.run().assertStatus(0).output();
    }

    /** Keys may be added, and those that are named may have other values. */
    private void assertKept(String file, String now, String... varying) throws IOException {
        List<JsonNode> expected = valuesIn(Files.readString(release.resolve(file)));
        assertThat(expected).isNotEmpty();
        assertHolds(file, JSON.valueToTree(valuesIn(now)), JSON.valueToTree(expected), Set.of(varying));
    }

    private static List<JsonNode> valuesIn(String text) throws IOException {
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
    }

    private static void assertHolds(String place, JsonNode actual, JsonNode expected, Set<String> varying) {
        if (expected.isObject()) {
            for (Map.Entry<String, JsonNode> member : expected.properties()) {
                assertThat(actual.has(member.getKey()))
                        .as("%s has %s", place, member.getKey())
                        .isTrue();
                if (!varying.contains(member.getKey())) {
                    assertHolds(place + "/" + member.getKey(), actual.get(member.getKey()), member.getValue(), varying);
                }
            }
        } else if (expected.isArray()) {
            assertThat(actual.size()).as("the length of %s", place).isEqualTo(expected.size());
            for (int i = 0; i < expected.size(); i++) {
                assertHolds(place + "/" + i, actual.get(i), expected.get(i), varying);
            }
        } else {
            assertThat(actual.toString()).as(place).isEqualTo(expected.toString());
        }
    }

    /** Prints each command with the names of its options. It runs with the tools' jars, which the tests lack. */
    static final class Options {
        public static void main(String[] args) throws ReflectiveOperationException {
            Object all = Class.forName("dev.ringmark.cli.Main")
                    .getMethod("allCommands")
                    .invoke(null);
            for (Map.Entry<?, ?> command : ((Map<?, ?>) call(all, "getSubcommands")).entrySet()) {
                Map<?, ?> options = (Map<?, ?>) call(call(command.getValue(), "getCommandSpec"), "optionsMap");
                System.out.println(command.getKey() + " "
                        + options.keySet().stream().map(String::valueOf).collect(Collectors.joining(" ")));
            }
        }

        private static Object call(Object target, String method) throws ReflectiveOperationException {
            return target.getClass().getMethod(method).invoke(target);
        }
    }
}
