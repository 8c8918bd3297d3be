package dev.ringmark.system;

import dev.ringmark.system.support.Product;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Writes and compiles a call of {@code mark} for each mix of up to four kinds of argument. It has to be source code,
 * because the compiler's choice of overload is what decides whether an argument is boxed.
 */
final class MixSource {
    private static final int MAX_ARGUMENTS = 4;

    /** Each kind's spellings, of which the mixes take one after another. Some need converting, and some do not. */
    private static final List<List<Argument>> KINDS = List.of(
            List.of(
                    new Argument("%d", "i"),
                    new Argument("%ld", "(long) i"),
                    new Argument("#n2d%d", "(short) i"),
                    new Argument("%s", "i"),
                    new Argument("%f", "(byte) i")),
            List.of(new Argument("%f", "i / 8.0"), new Argument("#4f%f", "i / 8f"), new Argument("%s", "i / 8.0")),
            List.of(new Argument("%b", "i % 2 == 0"), new Argument("%s", "i % 2 == 0")),
            List.of(new Argument("%c", "(char) i"), new Argument("%d", "(char) i"), new Argument("%s", "(char) i")),
            List.of(
                    new Argument("%s", "\"plain\""),
                    new Argument("%s", "\"\\u00e9\\u20ac\""),
                    new Argument("%s", "(String) null")));

    private static final String MIX = """
            private static final dev.ringmark.Marker M%1$d = dev.ringmark.Marker.define("mix:%1$d", "%2$s");
            static { ALL.add(new java.util.function.IntConsumer() {
                public void accept(int i) { M%1$d.mark(%3$s); }
                public String toString() { return "%2$s"; }
            }); }
            """;

    private record Argument(String conversion, String expression) {}

    private final StringBuilder members = new StringBuilder();
    private final int[] uses = new int[KINDS.size()];
    private int mixes;

    private MixSource() {}

    static Path compileTo(Path directory) throws IOException {
        MixSource source = new MixSource();
        source.addMixesStartingWith(List.of());
        Path file = Files.writeString(
                Files.createDirectory(directory).resolve("Mixes.java"),
                "public class Mixes {\npublic static final java.util.List<Object> ALL = new java.util.ArrayList<>();\n"
                        + source.members + "}\n");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "--release",
                        "17",
                        "-proc:none",
                        "-cp",
                        Product.API_JAR.toString(),
                        file.toString());
        if (status != 0) {
            throw new AssertionError("a mix of arguments does not compile");
        }
        return directory;
    }

    /** For the program under test. */
    static List<IntConsumer> load(Path directory) throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
            List<?> all = (List<?>) loader.loadClass("Mixes").getField("ALL").get(null);
            return all.stream().map(IntConsumer.class::cast).toList();
        }
    }

    private void addMixesStartingWith(List<Integer> kinds) {
        StringJoiner format = new StringJoiner(" ");
        StringJoiner expressions = new StringJoiner(", ");
        for (int kind : kinds) {
            Argument argument =
                    KINDS.get(kind).get(uses[kind]++ % KINDS.get(kind).size());
            format.add(argument.conversion());
            expressions.add(argument.expression());
        }
        members.append(MIX.formatted(mixes++, format, expressions));
        for (int next = 0; kinds.size() < MAX_ARGUMENTS && next < KINDS.size(); next++) {
            addMixesStartingWith(Stream.concat(kinds.stream(), Stream.of(next)).toList());
        }
    }
}
