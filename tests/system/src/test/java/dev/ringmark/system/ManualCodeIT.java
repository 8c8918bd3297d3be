package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compiles the manual's Java, and runs it in strict mode, where a wrong definition throws. */
class ManualCodeIT {
    /** What the samples take for granted. A sample's own declarations hide these. */
    private static final String SURROUNDINGS = """
            class Surroundings {
                record Cart(long id, int size) {}
                record Checkout(Cart cart) {}
                record Filled(long id, int qty) {}
                record Pool(String name, int size) {}
                record Rows() {}
                static class Database { Rows read(String table) { return new Rows(); } }
                static class Shop {
                    void buy(long id, int qty) {
                        ORDER.mark(id, qty);
                        Tracepoint.define("shop:bought", Filled.class).emit(new Filled(id, qty));
                    }
                }
                static final Marker ORDER = Marker.define("shop:order", "id %d qty %d");
                static final Marker QUERY = Marker.define("db:query", "table %s size %d");
                static final Marker POOL = Marker.define("db:pool", "name %s size %d");
                static final Tracepoint<Checkout> CHECKOUT = Tracepoint.define("shop:checkout", Checkout.class);
                long id = 7;
                int qty = 200, size = 3;
                boolean found;
                Instant at = Instant.EPOCH;
                String symbol = "ACME", table = "orders", header = "a request", traceparent = header;
                Database database = new Database();
                Shop shop = new Shop();
                Pool pool = new Pool("main", 4);
                List<Pool> pools = List.of(pool);
                Map<String, Long> counts = new ConcurrentHashMap<>();
                int countSlowly() { return 1; }
                void audit(Cart cart) {}
                void price() {}
                void runTheShop() { shop.buy(id, qty); }
                static void assertEquals(Object expected, Object actual) {
                    if (!expected.equals(actual)) throw new AssertionError(actual + " is not " + expected);
                }
            }
            """;

    private static final String IMPORTS = Stream.of(
                    "dev.ringmark",
                    "dev.ringmark.probe",
                    "dev.ringmark.recording",
                    "dev.ringmark.histogram",
                    "dev.ringmark.decoder",
                    "dev.ringmark.opentelemetry",
                    "io.opentelemetry.sdk.trace",
                    "java.nio.file",
                    "java.time",
                    "java.util",
                    "java.util.concurrent")
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining());

    private static final Pattern MEMBER =
            Pattern.compile("(?ms)^(?:(?:static|record) [^\n]*|public final class .*?^})$");
    private static final Pattern IMPORT = Pattern.compile("(?m)^import .*$");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void everySampleCompilesAndRuns() throws Exception {
        Map<String, String> sources = new TreeMap<>(Map.of("Surroundings.java", IMPORTS + SURROUNDINGS));
        List<String> names = new ArrayList<>();
        for (String page : Manual.pages()) {
            // PackagingIT runs the README's.
            for (Manual.Sample sample :
                    page.equals("README.md") ? List.<Manual.Sample>of() : Manual.samples(page, "java")) {
                String name = page.replaceAll("\\W", "_") + names.size();
                sources.put(name + ".java", wrapped(name, sample.text()));
                names.add(name);
            }
        }
        String classPath = String.join(
                File.pathSeparator,
                Product.serviceClassPath(),
                Product.LIB + "/demo/ringmark-histogram.jar",
                System.getProperty("java.class.path"));
        Path classes = Javac.compile(sandbox.directory().resolve("samples"), sources, "-proc:none", "-cp", classPath);
        sandbox.java(Counting.class, 1).recordingItself().run().assertSilent();

        Exit exit = sandbox.command(names.toArray())
                .under(
                        Product.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dringmark.strict=true",
                        "-cp",
                        Product.TEST_CLASSES.toString(),
                        Apart.class.getName(),
                        classPath + File.pathSeparator + classes)
                .run();

        assertThat(exit.assertStatus(0).output().lines().filter(line -> line.startsWith("ran ")))
                .hasSameSizeAs(names)
                .hasSizeGreaterThan(15);
    }

    private static String wrapped(String name, String sample) {
        String imports =
                IMPORT.matcher(sample).results().map(MatchResult::group).collect(Collectors.joining("\n"));
        String members =
                MEMBER.matcher(sample).results().map(MatchResult::group).collect(Collectors.joining("\n"));
        String statements = MEMBER.matcher(IMPORT.matcher(sample).replaceAll(""))
                .replaceAll("")
                .replace("{ ... }", "{}");
        return IMPORTS + imports + "\npublic class " + name + " extends Surroundings implements Callable<Object> {\n"
                + members + "\npublic Object call() throws Exception {\n" + statements + "\nreturn this;\n}}\n";
    }

    /** Gives each sample a copy of Ringmark, since they define the same names in different ways. */
    static final class Apart {
        public static void main(String[] args) throws Exception {
            List<URL> urls = new ArrayList<>();
            for (String entry : args[0].split(File.pathSeparator, -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            for (String name : List.of(args).subList(1, args.length)) {
                ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
                Object unused =
                        ((Callable<?>) loader.loadClass(name).getConstructor().newInstance()).call();
                loader.loadClass("dev.ringmark.recording.Ringmark")
                        .getMethod("shutdown")
                        .invoke(null);
                System.out.println("ran " + name);
            }
            System.exit(0);
        }
    }
}
