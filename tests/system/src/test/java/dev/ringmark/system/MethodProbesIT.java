package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import com.shop.Programs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code record --method} on programs that it starts, and {@code -javaagent}. */
class MethodProbesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachCallIsASpanWithItsException() throws Exception {
        Exit exit = shop("-m", "com.shop.Cart::add", "-m", "Cart.priceOf", "-m", "Cart::new");

        Trace trace = sandbox.read();
        assertThat(Unmarked.callNames(trace))
                .containsExactly(
                        "Cart::new",
                        "Cart::add",
                        "Cart::priceOf",
                        "Cart::priceOf",
                        "Cart::add",
                        "Cart::add",
                        "Cart::priceOf",
                        "Cart::add",
                        "Cart::priceOf",
                        "Cart::new",
                        "Cart::add");
        assertThat(trace.events().stream().map(event -> event.span().failure()).filter(Objects::nonNull))
                .containsExactly(
                        "com.shop.Cart$SoldOut: no gone",
                        "com.shop.Cart$SoldOut: no gone",
                        "com.shop.Cart$SoldOut: no gone");
        assertThat(trace.totals()).isEqualTo(Totals.lossless(22));
        assertThat(exit.messages()).allMatch(message -> message.contains("probing"));
    }

    @Test
    void valuesAreReadWithoutTheServicesMethods() throws Exception {
        shop(
                "-m",
                "Cart::add(String, int){args, by return, this.total, by who=this.customer.name, this.customer.age}",
                "-m",
                "Cart::checkout{tier, arg2}",
                "-m",
                "Cart::wide{args, n=array.length, object.name}");

        Trace trace = sandbox.read();
        assertThat(trace.named("com.shop.Cart::add"))
                .extracting(event -> event.fields().toString())
                .containsExactly(
                        "{sku=tea, qty=2, total=0, who=Ada, age=36, return=6}",
                        "{sku=gone, qty=1, total=6, who=Ada, age=36, return=null}",
                        "{sku=gift, qty=1, total=6, who=Ada, age=36, return=10}",
                        "{sku=a, qty=0, total=4, who=null, age=null, return=4}");
        assertThat(Unmarked.calls(trace, "com.shop.Cart::checkout").get(0).values())
                .containsExactly("GOLD", "0.50");
        assertThat(Unmarked.calls(trace, "com.shop.Cart::wide").get(0).fields().toString())
                .matches("\\{z=true, b=-1, c=é, s=-2, f=1.5, d=-2.25, j=-9223372036854775808, array=int\\[3],"
                        + " object=com.shop.Cart\\$Customer@\\p{XDigit}+, n=3, name=Ada}");
        try (EventCursor cursor = EventCursor.open(List.of(sandbox.output()), damage -> fail(damage.message()))) {
            assertThat(cursor.definitions())
                    .filteredOn(definition -> !definition.operation().isEmpty())
                    .extracting(EventDefinition::name, definition -> Set.copyOf(definition.operation()))
                    .containsOnly(tuple("com.shop.Cart::add", Set.of("who", "return")));
        }
    }

    @Test
    void filtersAndThresholdsApply() throws Exception {
        shop(
                "-m",
                "Cart::add(String, int){qty}",
                "-m",
                "Cart::checkout{qty=this.total}",
                "--filter",
                "qty >= 2",
                "--threshold",
                "*checkout=1h");

        assertThat(sandbox.read().events())
                .extracting(Event::name, Event::values)
                .containsExactly(tuple("com.shop.Cart::add", List.of(2L)), tuple("com.shop.Cart::add", List.of()));
    }

    @Test
    void wildcardsAnnotationsAndExclusionsSelect() throws Exception {
        shop("-m", "@Timed", "-m", "com.shop.C*::*Of, Cart::w*, !*::priceOf");

        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout", "Cart::wide");
    }

    @Test
    void printShowsTheCallTree() throws Exception {
        shop("-m", "Cart::checkout", "-m", "Cart::add{sku}", "-m", "Cart::priceOf{return}", "-m", "!Cart::add(String)");

        List<String> lines = sandbox.reader("print", "--tree", sandbox.output())
                .assertSilent()
                .output()
                .lines()
                .toList();

        assertThat(lines.get(0)).matches("Programs\\$Once\\[\\d+] main");
        assertThat(lines.stream()
                        .skip(1)
                        .map(line ->
                                line.replaceFirst("^\\S+ +[\\d.]+ \\w+  ", "").replace("com.shop.", "")))
                .containsExactly(
                        "Cart::add sku=\"tea\"",
                        "  Cart::priceOf return=3",
                        "  Cart::priceOf return=3",
                        "Cart::add sku=\"gone\" [failed: \"Cart$SoldOut: no gone\"]",
                        "  Cart::priceOf return=null [failed: \"Cart$SoldOut: no gone\"]",
                        "Cart::checkout",
                        "  Cart::add sku=\"gift\"",
                        "    Cart::priceOf return=4",
                        "Cart::add sku=\"a\"");
    }

    @Test
    void whatMatchesNothingIsExplained() throws Exception {
        Exit exit = shop(
                "-m",
                "com.shop.Crat::add; Cart::chekout; Cart::add(int); Cart::wide{arg12, object.nme}; @Gone",
                "-m",
                "Socket::connect; java.util.RandomAccess::size; java.lang.Thread::sleep");

        assertThat(String.join("\n", exit.messages()))
                .contains(
                        "com.shop.Crat::add matches no method: no such class is loaded; nearest: com.shop.Cart,",
                        "Cart::chekout matches no method that com.shop.Cart declares itself; nearest: checkout",
                        "com.shop.Cart has add(java.lang.String, int), add(java.lang.String)",
                        "has the value arg12",
                        "com.shop.Cart$Customer has no field nme, so null is recorded; nearest: name",
                        "@Gone matches no method",
                        "java.util.RandomAccess::size matches no method that java.util.RandomAccess declares itself",
                        "probes themselves run on java.lang.Thread");
    }

    @Test
    void pastTheLimitAStartingProgramIsToldOfTheFlag() throws Exception {
        Exit exit = shop("-m", "Cart", "--max-methods", "2");

        assertThat(exit.messages())
                .anyMatch(message -> message.contains("more than 2 methods") && message.contains("--max-methods"));
        assertThat(Set.copyOf(sandbox.read().names())).containsExactly("com.shop.Cart::add");
    }

    @Test
    void classesOfTheJdkAreProbedButNotForRingmarksOwnCalls() throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Talking.class)
                .recorded(
                        "-m",
                        "java.net.Socket::connect(*,int){arg1}",
                        "-m",
                        "sun.nio.ch.NioSocketImpl::write{bytes=arg3}",
                        "-m",
                        "java.nio.file.Files::writeString(*,*,Charset,*){arg1}",
                        "-m",
                        "java.nio.DirectByteBuffer::put*",
                        "-m",
                        "java.util.concurrent.ThreadLocalRandom",
                        "-m",
                        "Cart::checkout")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(Unmarked.calls(trace, "java.net.Socket::connect").get(0).values())
                .singleElement()
                .asString()
                .endsWith(":" + exit.number("port"));
        assertThat(Unmarked.calls(trace, "sun.nio.ch.NioSocketImpl::write")
                        .get(0)
                        .values())
                .containsExactly(5L);
        assertThat(Unmarked.calls(trace, "java.nio.file.Files::writeString")
                        .get(0)
                        .values())
                .containsExactly("receipt");
        // Writing any event uses both of these.
        assertThat(trace.names()).noneMatch(name -> name.contains("::putLong") || name.contains("::nextLong"));
        assertThat(trace.byThread()).containsOnlyKeys("main");
        assertThat(trace.losses()).isEmpty();
    }

    @Test
    void aJvmSurvivesProbesInTheHeartOfTheJdk() throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Once.class)
                .jvm("-Xverify:all")
                .recorded(
                        "-m",
                        "java.lang.*{args}; java.lang.*::new; java.util.concurrent.*",
                        "--max-methods",
                        "20000",
                        "--threshold",
                        "java.*=1h",
                        "-m",
                        "Cart::checkout")
                .run()
                .assertStatus(0);

        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(exit.messages()).noneMatch(message -> message.contains("is not probed"));
        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout");
    }

    @Test
    void anOverflowingStackIsTheServicesAlone() throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Overflowing.class)
                .jvm("-Xss256k")
                .recorded("-m", "Overflowing::descend")
                .run()
                .assertStatus(0);

        Totals totals = sandbox.count();
        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        long lost = totals.losses().values().stream().mapToLong(Long::longValue).sum();
        assertThat(totals.events() + 2 * lost).isGreaterThanOrEqualTo(2 * exit.number("depth"));
    }

    @Test
    void loadersThatHideTheClassPathAreReached() throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Isolated.class)
                .recorded("-m", "Cart::checkout{this.customer.age}")
                .run()
                .assertStatus(0);

        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(Unmarked.calls(sandbox.read(), "com.shop.Cart::checkout"))
                .extracting(event -> event.number("age"))
                .containsExactly(36L, 36L);
    }

    @Test
    void aNamedModuleIsReachedAndGainsNoAccess() throws Exception {
        Path classes = Javac.compile(
                sandbox.directory().resolve("till"),
                Map.of(
                        "module-info.java", "module till {}",
                        "till/Main.java", """
                        package till;
                        public class Main {
                            private int coins = 7;
                            private void count() {}
                            public static void main(String[] args) {
                                new Main().count();
                                System.out.println("open=" + Object.class.getModule().isOpen("java.lang", Main.class.getModule())
                                        + Object.class.getModule().isOpen("java.lang", ClassLoader.getSystemClassLoader().getUnnamedModule()));
                            }
                        }"""));

        Exit exit = sandbox.command(Product.java(), "-p", classes, "-m", "till/till.Main")
                .recorded("-m", "till.Main::count{this.coins}")
                .run()
                .assertStatus(0);

        assertThat(Unmarked.calls(sandbox.read(), "till.Main::count").get(0).values())
                .containsExactly(7L);
        assertThat(exit.reported("open")).isEqualTo("falsefalse");
    }

    @Test
    void aSpringBootJarIsReachedThroughAScript() throws Exception {
        Exit exit = sandbox.command(Product.java(), "-jar", bootJar())
                .inScript("\"$@\"")
                .recorded("-m", "Cart::checkout{this.customer.age}")
                .run()
                .assertStatus(0);

        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(Unmarked.calls(sandbox.read(), "com.shop.Cart::checkout")
                        .get(0)
                        .values())
                .containsExactly(36L);
    }

    @Test
    void besideTheServicesOwnCopyThereAreTwoTracesOfOneProcess() throws Exception {
        Exit exit = sandbox.java(Programs.WithMarkers.class)
                .recorded("-m", "Cart::checkout", "-m", "dev.ringmark.*")
                .run()
                .assertStatus(0);

        assertThat(exit.summaries()).extracting(SummaryLine::events).containsExactly(2L, 2L);
        assertThat(exit.messages()).anyMatch(message -> message.contains("Ringmark does not trace itself"));
        assertThat(sandbox.reader("print", "--tree", sandbox.output()).output())
                .matches("\\S+ main\n\\S+ +\\S+ \\w+  shop:visit\n\\S+ +\\S+ \\w+    com.shop.Cart::checkout\n");
    }

    @Test
    void asAJavaAgentItRecordsByItself() throws Exception {
        Exit exit = withAgent("=output=traces,method=Cart::add(String,int){sku,qty},Cart::wide,filter=qty == 2")
                .run();

        assertThat(exit.assertSilent().reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(sandbox.read().events().get(0).values()).containsExactly("tea", 2L);
    }

    @Test
    void aJavaAgentThatIsForbiddenOrWrongLetsTheServiceRun() throws Exception {
        Exit forbidden = withAgent("=output=traces,method=Cart")
                .env("RINGMARK_ENABLED", "false")
                .run();
        Exit wrong = withAgent("=output=traces,metod=Cart").run();

        assertThat(forbidden.assertSilent().reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(wrong.assertStatus(0).reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(wrong.onlyMessage()).contains("metod=Cart", "nearest: method", "the agent stays off");
        assertThat(sandbox.output()).doesNotExist();
    }

    private Command withAgent(String arguments) {
        return Unmarked.java(sandbox, Programs.Once.class).jvm("-javaagent:" + Product.AGENT_JAR + arguments);
    }

    private Exit shop(String... options) throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Once.class)
                .recorded(options)
                .run()
                .assertStatus(0);
        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        return exit;
    }

    /** Spring Boot's own launcher, with the shop in a nested jar. */
    private Path bootJar() throws Exception {
        ByteArrayOutputStream shop = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(shop)) {
            for (Path file : FileTrees.files(Product.TEST_CLASSES)) {
                String name = Product.TEST_CLASSES.relativize(file).toString();
                if (name.startsWith("com/shop/") || name.endsWith("/Program.class")) {
                    store(out, name, Files.readAllBytes(file));
                }
            }
        }
        Class<?> launcher = Class.forName("org.springframework.boot.loader.launch.JarLauncher");
        Path jar = sandbox.directory().resolve("boot.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
                ZipFile loader = new ZipFile(new File(launcher.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()))) {
            String manifest =
                    "Main-Class: " + launcher.getName() + "\nStart-Class: " + Programs.Once.class.getName() + "\n";
            store(out, "META-INF/MANIFEST.MF", manifest.getBytes(StandardCharsets.UTF_8));
            store(out, "BOOT-INF/lib/shop.jar", shop.toByteArray());
            for (ZipEntry entry : Collections.list(loader.entries())) {
                if (!entry.getName().endsWith("MANIFEST.MF")) {
                    store(out, entry.getName(), loader.getInputStream(entry).readAllBytes());
                }
            }
        }
        return jar;
    }

    private static void store(ZipOutputStream out, String name, byte[] bytes) throws IOException {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(sum.getValue());
        out.putNextEntry(entry);
        out.write(bytes);
    }
}
