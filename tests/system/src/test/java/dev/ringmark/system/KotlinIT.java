package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Probes on {@code suspend} functions. Only a build with the slow tests fetches Kotlin's compiler. */
@Slow
class KotlinIT {
    private static final String ORDERS = "com.shop.orders.Orders::";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachCallIsOneSpanFromItsStartToItsResult() throws Exception {
        Exit exit = sandbox.command(Product.java(), "-cp", compile(), "com.shop.orders.OrdersKt")
                .jvm("-Xverify:all")
                .recorded(
                        "-m", "com.shop.orders.Orders*{args}; !*.OrdersKt*; !*::run",
                        "-m", "Orders::often(int){return}; Orders::tail{return}; Orders::overridable{return}",
                        "-m", "Prices::of{args, return}")
                .run()
                .assertStatus(0);

        assertThat(exit.reported("results")).isEqualTo("[1, 3, 4, order 4, 2, true, 14]");
        assertThat(exit.number("sum")).isEqualTo(220_100);
        assertThat(exit.reported("collected")).isEqualTo("true");
        assertThat(exit.messages()).allMatch(message -> message.contains("probing") || message.contains("lost"));
        Trace trace = sandbox.read();
        assertThat(trace.events().stream()
                        .filter(event -> !event.name().endsWith("::moving"))
                        .map(KotlinIT::describe))
                .containsExactly(
                        "begin immediate [1]",
                        "end immediate []",
                        "begin last [2]",
                        "end last []",
                        "whole often [2, 3]",
                        "begin last [3]",
                        "end last []",
                        "whole often [3, 4]",
                        "whole tail [3, 4]",
                        "begin sleeping [20]",
                        "end sleeping []",
                        "whole overridable [4, order 4]",
                        "begin recursive [2]",
                        "begin recursive [1]",
                        "begin recursive [0]",
                        "end recursive []",
                        "end recursive []",
                        "end recursive []",
                        "begin failing [5]",
                        "end failing [] java.lang.IllegalStateException: no order 5",
                        "begin cancelled [6]",
                        "end cancelled [] kotlinx.coroutines.JobCancellationException: StandaloneCoroutine was cancelled",
                        "whole of [7, 14]",
                        "begin forgotten [8]",
                        "begin held [0]",
                        "begin held [1]");
        assertThat(trace.losses().values()).as("the ends of held").containsExactly(2L);
        assertThat(trace.named(ORDERS + "sleeping").get(1).span().durationNs())
                .isGreaterThanOrEqualTo(Duration.ofMillis(20).toNanos());
        Map<String, List<String>> moving = trace.named(ORDERS + "moving").stream()
                .collect(Collectors.groupingBy(
                        event -> event.span().id(), Collectors.mapping(Event::phase, Collectors.toList())));
        assertThat(moving.values()).hasSize(200).containsOnly(List.of("begin", "end"));
    }

    /** Returns the program's class path. */
    private String compile() throws Exception {
        String libraries = Product.TEST_CLASSES + File.pathSeparator + Libraries.classPath("kotlin-stdlib|kotlinx-");
        Path classes = sandbox.directory().resolve("classes");
        sandbox.command(
                        Product.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Libraries.classPath("kotlin|annotations-"),
                        "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
                        "-no-stdlib",
                        "-no-reflect",
                        "-cp",
                        libraries,
                        "-d",
                        classes,
                        Product.CHECKOUT.resolve("tests/system/src/test/kotlin/Orders.kt"))
                .run()
                .assertStatus(0);
        return classes + File.pathSeparator + libraries;
    }

    private static String describe(Event event) {
        String failure = event.span().failure();
        return event.phase() + " " + event.name().replaceFirst(".*::", "") + " " + event.values()
                + (failure == null ? "" : " " + failure);
    }
}
