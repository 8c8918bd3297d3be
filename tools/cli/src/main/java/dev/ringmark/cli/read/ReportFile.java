package dev.ringmark.cli.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ringmark.analysis.output.AtomicOutput;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Fails before generating the content if the failure can be foreseen. Returns the absolute path. */
    public static Path write(@Nullable Path given, Content content) throws Failure {
        Path file = given == null ? unusedIn(Path.of("")) : Files.isDirectory(given) ? unusedIn(given) : given;
        try {
            if (AtomicOutput.isStream(file)) {
                writeTo(file, content);
            } else {
                try (AtomicOutput output = AtomicOutput.file(file, () -> checkIsPage(file))) {
                    writeTo(output.draft(), content);
                    output.commit();
                }
            }
            return file.toAbsolutePath();
        } catch (IOException e) {
            throw new Failure(file, PrivateFiles.describe(e) + "; name another file");
        }
    }

    private static void writeTo(Path file, Content content) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            content.writeTo(out);
        }
    }

    private static void checkIsPage(Path file) throws IOException {
        if (!isPageOrEmpty(file)) {
            throw new IOException("it exists and is not an HTML file");
        }
    }

    /** An unused file name in the directory, or beside it if the directory is a trace. */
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
}
