package dev.ringmark.daemon.record;

import dev.ringmark.os.OperatingSystem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the file that a program's name stands for. */
final class ProgramSearch {
    private static final List<String> WINDOWS_EXTENSIONS = List.of(".com", ".exe", ".bat", ".cmd");

    private ProgramSearch() {}

    /** Windows itself would take the tools' own {@code java} before the one on the path, and not find {@code mvn.cmd}. */
    static void resolveAsAShellWould(ProcessBuilder program) {
        Path file = OperatingSystem.isWindows() ? find(program.command().get(0)) : null;
        if (file != null) {
            List<String> command = new ArrayList<>(program.command());
            command.set(0, file.toAbsolutePath().toString());
            program.command(command);
        }
    }

    static @Nullable Path find(String program) {
        boolean hasDirectory = program.contains("/") || program.contains(File.separator);
        String directories = hasDirectory ? "" : System.getenv("PATH");
        for (String directory : (directories == null ? "" : directories).split(File.pathSeparator, -1)) {
            for (String name : fileNames(program)) {
                try {
                    Path file = Path.of(directory, name);
                    if (Files.isRegularFile(file) && (hasDirectory || Files.isExecutable(file))) {
                        return file;
                    }
                } catch (InvalidPathException noFileHasThatName) {
                    // The rest of the path may have it.
                }
            }
        }
        return null;
    }

    private static List<String> fileNames(String program) {
        return OperatingSystem.isWindows()
                        && WINDOWS_EXTENSIONS.stream().noneMatch(program.toLowerCase(Locale.ROOT)::endsWith)
                ? WINDOWS_EXTENSIONS.stream().map(program::concat).toList()
                : List.of(program);
    }
}
