package dev.ringmark.cli.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ringmark.analysis.export.Durability;
import dev.ringmark.analysis.sql.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses a report's file, and writes it so that a failed or mistaken run destroys nothing. */
public final class ReportFile {
    private static final String DEFAULT_NAME = "ringmark-report";
    private static final String DOCTYPE = "<!doctype html";

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Its message is for the user. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(Path file, String problem) {
            super("cannot write the report to " + file + ": " + problem);
        }
    }

    private ReportFile() {}

    /** Fails before it asks for the content, if it can tell that it will. Returns the absolute path. */
    public static Path write(@Nullable Path given, Content content) throws Failure {
        Path file = given == null ? unusedIn(Path.of("")) : Files.isDirectory(given) ? unusedIn(given) : given;
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                try (OutputStream pipeOrDevice = Files.newOutputStream(file)) {
                    content.writeTo(pipeOrDevice);
                }
            } else {
                replace(Files.exists(file) ? file.toRealPath() : file.toAbsolutePath(), content);
            }
            return file.toAbsolutePath();
        } catch (IOException e) {
            throw new Failure(file, reasonOf(e) + "; name another file with -o");
        }
    }

    private static void replace(Path file, Content content) throws IOException, Failure {
        Path directory = Objects.requireNonNull(file.getParent());
        if (isTrace(directory)) {
            throw new Failure(file, "readers would take it for a stream of the trace there; put it elsewhere");
        }
        if (Files.exists(file) && !isPageOrEmpty(file)) {
            throw new Failure(file, "it exists and is not an HTML file; remove it, or name another with -o");
        }
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        try (Scratch scratch = new Scratch(directory)) {
            // Only its owner may read it, like the trace.
            Path draft = Files.createTempFile(scratch.directory(), DEFAULT_NAME, null);
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.writeTo(out);
            }
            Durability.syncTree(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            Durability.syncNamesIn(directory);
        }
    }

    /** Beside a trace, never in it. */
    private static Path unusedIn(Path wanted) {
        Path absolute = wanted.toAbsolutePath().normalize();
        Path directory = isTrace(absolute) ? Objects.requireNonNullElse(absolute.getParent(), absolute) : absolute;
        Path file = directory.resolve(DEFAULT_NAME + ".html");
        for (int repeat = 2; Files.exists(file); repeat++) {
            file = directory.resolve(DEFAULT_NAME + "-" + repeat + ".html");
        }
        return file;
    }

    private static boolean isTrace(Path directory) {
        return Files.isRegularFile(directory.resolve("metadata"));
    }

    private static boolean isPageOrEmpty(Path file) throws IOException {
        if (file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            return true;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(DOCTYPE.length()), US_ASCII);
            return start.isEmpty() || start.equalsIgnoreCase(DOCTYPE);
        }
    }

    private static String reasonOf(IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is not a directory";
        }
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return Objects.requireNonNullElse(reason, "no file can be created there");
    }
}
