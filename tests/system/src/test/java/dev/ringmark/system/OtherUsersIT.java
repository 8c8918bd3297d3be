package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.Programs;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reaching the services of other users and containers by the id that the host sees. */
class OtherUsersIT {
    private static final String WRITABLE = "tmp dev/shm";
    private static final String UNMARKED = Programs.Pausing.class.getName();
    private static final String RUN = "dev/shm/ringmark-" + Container.USER;
    private static final int ASKER = 54_322;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @EnumSource(names = {"OTHER_USER", "ROOT_USER", "USER_NAMESPACE"})
    void rootProbesAMethodAndTheTraceBelongsToWhoeverRanSudo(Container.Kind kind) throws Exception {
        Container shop = Container.start(sandbox, kind, WRITABLE, UNMARKED, "work/ready", "work/after");
        Path run = shop.file(kind == Container.Kind.OTHER_USER ? RUN : "dev/shm/ringmark-0");

        Child record = begin(sudo("record", "-o", sandbox.output(), "--pid", shop.pid(), "-m", "Cart::checkout"));
        assertThat(run.resolve("ringmark-agent.jar")).doesNotExist();
        assertThat(ownersIn(run)).containsOnly(kind == Container.Kind.ROOT_USER ? 0 : Container.USER);
        Child service = shop.resume();
        Child.Pause after = service.awaitPause("work/after");
        Unmarked.detach(record);

        assertThat(FileTrees.files(shop.file("tmp")))
                .noneMatch(file -> file.toString().contains("attach_pid"));
        after.resume();
        assertThat(service.awaitExit().assertStatus(0).output()).doesNotContain("thread dump");
        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout");
        assertThat(ownersIn(sandbox.output())).containsOnly(ASKER);
        assertThat(Files.getAttribute(sandbox.directory(), "unix:uid")).isEqualTo(0);
    }

    @Test
    void rootListsAndSnapshotsAServiceThatHasNoWritableTmp() throws Exception {
        Container shop = Container.start(
                sandbox,
                Container.Kind.OTHER_USER,
                "dev/shm",
                "-Dringmark.output=/dev/shm/own",
                "-Dringmark.when.full=overwrite",
                Counting.class.getName(),
                7,
                "work/ready");

        JsonNode listed = PsIT.jvm(sandbox, shop.pid());
        assertThat(listed.get("uid").intValue()).isEqualTo(Container.USER);
        assertThat(listed.get("main_class").textValue()).isEqualTo(Counting.class.getName());
        assertThat(listed.at("/instances/0/pid").intValue()).isEqualTo(1);
        assertThat(sudo("list", shop.pid()).run().assertSilent().output()).contains("test:count");

        // The recording's own directory is a path of the container, which must not be followed here.
        Path snapshot = Path.of(sudo("snapshot", "--pid", shop.pid())
                .run()
                .assertClean()
                .output()
                .strip());
        assertThat(snapshot).startsWith(sandbox.directory());
        assertThat(sandbox.count(snapshot)).isEqualTo(Totals.lossless(7));
        assertThat(ownersIn(snapshot.getParent().getParent())).containsOnly(ASKER);

        Exit probing = sudo("record", "--pid", shop.pid(), "--jvm", "gc").run();
        assertThat(probing.assertStatus(1).messages()).last().asString().contains("writable /tmp", "-javaagent");
        assertThat(shop.resume().awaitExit().assertStatus(0).output()).doesNotContain("thread dump");
    }

    @Test
    void theTraceIsFinishedWhenTheWholeContainerIsKilled() throws Exception {
        // With only /tmp to write to, the rings go there.
        Container shop =
                Container.start(sandbox, Container.Kind.OTHER_USER, "tmp", UNMARKED, "work/ready", "work/after");
        Child record = begin(sudo("record", "-o", sandbox.output(), "--pid", shop.pid(), "-m", "Cart::checkout"));

        assertKilledContainerLeavesOneCall(shop, record);
    }

    @Test
    void theSameUserNeedsNoPrivilegeAndNoAttachModule() throws Exception {
        Container shop = Container.start(
                sandbox, Container.Kind.OWN_USER_NAMESPACE, WRITABLE, UNMARKED, "work/ready", "work/after");
        Child record =
                begin(sandbox.command("record", "-o", sandbox.output(), "--pid", shop.pid(), "-m", "Cart::checkout")
                        .under(Product.java(), "--limit-modules", "java.se,jdk.unsupported", "-jar", toolsJar())
                        .under("setpriv", "--bounding-set=-all", "--inh-caps=-all"));

        assertKilledContainerLeavesOneCall(shop, record);
    }

    @Test
    @Slow
    void explainsAnotherUsersProcess() throws Exception {
        Container shop =
                Container.start(sandbox, Container.Kind.USER_NAMESPACE, WRITABLE, UNMARKED, "work/ready", "work/after");
        Child explain = begin(
                sudo("explain", "-o", sandbox.output(), "-d", "10m", "--pid", shop.pid(), "-m", "Cart::checkout"));
        shop.resume().awaitPause("work/after");
        explain.signal("INT");

        assertThat(explain.awaitExit().assertStatus(0).output()).contains("com.shop.Cart::checkout");
        assertThat(ownersIn(sandbox.output())).containsOnly(ASKER);
    }

    @Test
    void aServicesPathsAreFollowedOnlyInItsViewAndWithItsRights() throws Exception {
        Container shop = Container.start(
                sandbox, Container.Kind.OTHER_USER, "", "-Dringmark.dir=/work/link/run", UNMARKED, "work/ready");
        Path link = sandbox.directory().resolve("work/link");
        Path onHost = Files.createDirectory(sandbox.directory().resolve("host"));
        Files.setPosixFilePermissions(onHost, PosixFilePermissions.fromString("rwxrwxrwx"));
        Path ofRoot = Files.createDirectory(sandbox.directory().resolve("work/of-root"));

        Files.createSymbolicLink(link, onHost);
        assertThat(sudo("list", shop.pid(), "Cart").run().assertStatus(1).onlyMessage())
                .contains("/work/link");
        Files.delete(link);
        Files.createSymbolicLink(link, Path.of("/work/of-root"));
        assertThat(sudo("list", shop.pid(), "Cart").run().assertStatus(1).onlyMessage())
                .contains("permission denied");

        assertThat(onHost).isEmptyDirectory();
        assertThat(ofRoot).isEmptyDirectory();
    }

    @Test
    void aUserWithoutThePrivilegeIsToldToUseSudo() throws Exception {
        Container shop = Container.start(sandbox, Container.Kind.OTHER_USER, WRITABLE, UNMARKED, "work/ready");

        Exit exit = sandbox.tool("record", "--pid", shop.pid(), "-m", "Cart")
                .under("setpriv", "--bounding-set=-all", "--inh-caps=-all")
                .run();

        assertThat(exit.assertStatus(1).onlyMessage()).contains("user with id " + Container.USER, "sudo");
    }

    @Test
    void aServiceWithAPrivateTmpGetsNoThreadDump() throws Exception {
        Needs.program("unshare");
        String[] namespace = {"unshare", "--map-root-user", "--mount"};
        assumeTrue(sandbox.command("true").under(namespace).run().status() == 0, "cannot make namespaces");
        // The new /tmp may hide the checkout, but not the working directory.
        Path support = Path.of("dev/ringmark/system/support");
        Files.createDirectories(sandbox.directory().resolve(support).getParent());
        for (Path classes : List.of(Path.of("com"), support)) {
            FileTrees.copy(
                    Product.TEST_CLASSES.resolve(classes), sandbox.directory().resolve(classes));
        }
        Child service = sandbox.command(Product.java(), "-cp", "/tmp/app", UNMARKED, "ready", "after")
                .inScript("mount -t tmpfs tmpfs /tmp && mkdir /tmp/app && mount -c --bind . /tmp/app"
                        + " && cd /tmp/app && exec \"$@\"")
                .under(namespace)
                .env("RINGMARK_DIR", "/tmp/run")
                .start();
        Child.Pause pause = service.awaitPause("ready");

        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::checkout");
        pause.resume();
        pause = service.awaitPause("after");
        Unmarked.detach(record);
        pause.resume();

        assertThat(service.awaitExit().assertStatus(0).output()).doesNotContain("thread dump");
        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout");
    }

    private void assertKilledContainerLeavesOneCall(Container shop, Child record) throws Exception {
        // The first call declares its event type, which the consumer then has to read from the container's files.
        record.suspend();
        Child service = shop.resume();
        service.awaitPause("work/after");
        ProcessHandle.of(shop.pid()).orElseThrow().destroyForcibly();
        service.awaitExit();
        record.signal("CONT");

        assertThat(record.awaitExit().assertStatus(0).summary().lost()).isZero();
        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout");
    }

    private Command sudo(Object... arguments) {
        return sandbox.tool(arguments).env("SUDO_UID", ASKER).env("SUDO_GID", ASKER);
    }

    private static Child begin(Command recording) throws IOException {
        Child child = recording.start();
        child.awaitMessage("ringmark: recording ");
        return child;
    }

    private static String toolsJar() {
        return Product.LIB.resolve("tools/ringmark-cli.jar").toString();
    }

    private static List<Object> ownersIn(Path tree) throws IOException {
        List<Object> owners = new ArrayList<>();
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.toList()) {
                owners.add(Files.getAttribute(file, "unix:uid"));
            }
        }
        return owners;
    }
}
