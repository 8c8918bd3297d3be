package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A service that is a named module, with Ringmark's jars on the module path. */
class ModulePathIT {
    private static final Map<String, String> SOURCES = Map.of(
            "module-info.java", """
            module shop {
                requires dev.ringmark;
                opens shop.open;
                provides dev.ringmark.probe.ProbeModule with shop.Main;
            }
            """,
            "shop/open/Opened.java", """
            package shop.open;

            public record Opened(long n) {}
            """,
            "shop/Main.java", """
            package shop;

            import dev.ringmark.Tracepoint;
            import dev.ringmark.probe.*;
            import java.lang.invoke.MethodHandles;
            import shop.open.Opened;

            public class Main implements ProbeModule {
                private record Closed(long n) {}
                private record Inner(String text) {}
                private record LookedUp(long n, Inner inner) {}

                public void install() {
                    Probes.attach("*", System.out::println);
                }

                public static void main(String[] args) {
                    Tracepoint.define("shop:closed", Closed.class).emit(new Closed(1));
                    Tracepoint.define("shop:looked_up", LookedUp.class, MethodHandles.lookup())
                            .emit(new LookedUp(2, new Inner("deep")));
                    Tracepoint.define("shop:opened", Opened.class).emit(new Opened(3));
                }
            }
            """);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void recordsNeedALookupOrAnOpenPackage() throws Exception {
        Path classes = Javac.compile(sandbox.directory().resolve("shop"), SOURCES, "-p", Product.API_JAR.toString());
        String modulePath = Product.serviceClassPath() + File.pathSeparator + classes;

        Exit exit = sandbox.command(Product.java(), "-p", modulePath, "-m", "shop/shop.Main")
                .recordingItself()
                .run();

        assertThat(exit.assertStatus(0).onlyMessage()).contains("shop:closed stays off", "pass MethodHandles.lookup()");
        assertThat(exit.output().lines())
                .containsExactly("shop:looked_up {n=2, inner={text=deep}}", "shop:opened {n=3}");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(2));
    }
}
