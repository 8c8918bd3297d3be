package dev.ringmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A service that has relocated Ringmark keeps the native path, or is told the true reason why not. */
class ShadedJarIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Path classes;
    private Path library;

    @BeforeEach
    void relocate() throws IOException {
        Needs.program("cc");
        assumeTrue(Platform.linuxArchitecture() != null, WriterPath.OTHER_PLATFORM.reason());
        classes = sandbox.directory().resolve("shaded");
        library = classes.resolve("org/shadowed/cpu/libringmark-" + Platform.linuxArchitecture() + ".so");
        for (Path jar : List.of(Product.RECORDER_JAR, Product.API_JAR)) {
            try (FileSystem zip = FileSystems.newFileSystem(jar)) {
                for (Path file : FileTrees.files(zip.getPath("/"))) {
                    copyRelocated(file, file.toString().substring(1));
                }
            }
        }
        for (Class<?> type : List.of(Counting.class, Program.class)) {
            String name = type.getName().replace('.', '/') + ".class";
            copyRelocated(Product.TEST_CLASSES.resolve(name), name);
        }
    }

    @Test
    void withTheLibraryRelocatedToo() throws Exception {
        assertRecordsOn(WriterPath.NATIVE);
    }

    @Test
    void withTheLibraryLeftWhereItWas() throws Exception {
        Path original = Files.createDirectories(classes.resolve("dev/ringmark/cpu"));
        Files.move(library, original.resolve(library.getFileName()));

        assertRecordsOn(WriterPath.NATIVE);
    }

    @Test
    void withoutTheLibrary() throws Exception {
        Files.delete(library);

        assertRecordsOn(WriterPath.NOT_BUILT);
    }

    @Test
    void withACLibraryThatLacksAFunction() throws Exception {
        Files.writeString(
                library, Files.readString(library, ISO_8859_1).replace("sched_getcpu", "no_such_name"), ISO_8859_1);

        assertRecordsOn(WriterPath.REFUSED);
    }

    private void assertRecordsOn(WriterPath path) throws IOException, InterruptedException {
        sandbox.command(Product.java(), "-cp", classes, relocated(Counting.class.getName()), 10)
                .jvm("--enable-native-access=ALL-UNNAMED")
                .recordingItself()
                .run()
                .assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(10));
        assertThat(FileTrees.files(sandbox.output()))
                .filteredOn(file -> file.endsWith("metadata"))
                .singleElement()
                .satisfies(metadata ->
                        assertThat(metadata).content().contains("ringmark_path_reason = \"" + path.reason()));
    }

    private void copyRelocated(Path file, String name) throws IOException {
        Path target = classes.resolve(relocated(name));
        Files.createDirectories(target.getParent());
        String bytes = Files.readString(file, ISO_8859_1);
        Files.writeString(target, name.endsWith(".so") ? bytes : relocated(bytes), ISO_8859_1);
    }

    /** The names are of one length, so a class file stays valid. */
    private static String relocated(String text) {
        return text.replaceAll("dev([./])ringmark", "org$1shadowed");
    }
}
