import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the native library for each architecture that this machine has a compiler for. Without any, the jar has only
 * the pure Java path.
 *
 * <p>Usage: {@code CompileNative SOURCE OUTPUT_DIRECTORY}
 */
public final class CompileNative {
    /** Binding at once turns a missing symbol into a failed load. The JVM warns of a library with an executable stack. */
    private static final List<String> FLAGS = List.of(
            "-O2",
            "-Wall",
            "-shared",
            "-fPIC",
            "-nostdlib",
            "-fno-stack-protector",
            "-fvisibility=hidden",
            "-s",
            "-Wl,-z,now,-z,noexecstack");

    public static void main(String[] args) throws IOException, InterruptedException {
        Path directory = Files.createDirectories(Path.of(args[1]));
        for (String architecture : List.of("x86_64", "aarch64")) {
            Path library = directory.resolve("libringmark-" + architecture + ".so");
            Files.deleteIfExists(library);
            String compiler = compilerFor(architecture);
            if (compiler == null) {
                System.out.println("No C compiler for Linux on " + architecture + ": there the pure Java path serves.");
                continue;
            }
            List<String> command = new ArrayList<>(List.of(compiler, "-o", library.toString(), args[0]));
            command.addAll(FLAGS);
            if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
                System.err.println(compiler + " failed; build with -Dnative.skip to have only the pure Java path");
                System.exit(1);
            }
        }
    }

    /** Asks each what it builds for, since cc may be anything. */
    private static String compilerFor(String architecture) throws InterruptedException {
        for (String compiler : List.of("cc", "gcc", "clang", architecture + "-linux-gnu-gcc")) {
            try {
                Process process = new ProcessBuilder(compiler, "-dumpmachine")
                        .redirectErrorStream(true)
                        .start();
                String target = new String(process.getInputStream().readAllBytes());
                if (process.waitFor() == 0 && target.startsWith(architecture + "-") && target.contains("linux")) {
                    return compiler;
                }
            } catch (IOException notInstalled) {
                // Try the next.
            }
        }
        return null;
    }
}
