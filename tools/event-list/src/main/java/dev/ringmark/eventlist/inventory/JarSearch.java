package dev.ringmark.eventlist.inventory;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** Finds the event lists in one jar or directory, and in the jars inside it. It loads no class and writes no file. */
public final class JarSearch {
    static final int MAX_DEPTH = 4;
    private static final long MAX_UNPACKED_BYTES = 4L << 30;
    private static final long MAX_LIST_BYTES = 64 << 20;
    private static final int CLASSES_NAMED = 3;

    /**
     * How a search went.
     *
     * @param gaps why events may be missing from the result
     * @param notes what else the user should know
     */
    public record Outcome(int lists, List<String> gaps, List<String> notes) {}

    /** These classes define the events of log appenders, and users cannot recompile them. */
    private static final String OWN_INTERNALS = "dev/ringmark/spi/";

    private final Inventory inventory;
    private final ByteBudget unpacked = new ByteBudget(MAX_UNPACKED_BYTES, "unpacked data");
    private final ByteBudget listBytes = new ByteBudget(MAX_LIST_BYTES, "event lists");
    private final List<String> gaps = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private int lists;

    private JarSearch(Inventory inventory) {
        this.inventory = inventory;
    }

    /** Adds the events to the inventory. Throws, with a message for the user, if the path cannot be read at all. */
    public static Outcome run(Path path, Inventory inventory) throws IOException {
        JarSearch search = new JarSearch(inventory);
        try {
            if (Files.isDirectory(path)) {
                search.searchDirectory(path);
            } else if (Files.isRegularFile(path)) {
                search.searchJar(path);
            } else {
                throw new IOException(
                        Files.exists(path) ? "it is neither a jar nor a directory" : "there is no such file");
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("cannot list " + path + ": " + describe(e), e);
        }
        if (search.lists == 0 && search.gaps.isEmpty()) {
            search.notes.add(path + " has no event list, and no class in it defines a marker or tracepoint");
        }
        return new Outcome(search.lists, List.copyOf(search.gaps), List.copyOf(search.notes));
    }

    private void searchDirectory(Path root) throws IOException {
        JarContents contents = new JarContents();
        for (Path file : filesUnder(root)) {
            String name = root.relativize(file)
                    .toString()
                    .replace(root.getFileSystem().getSeparator(), "/");
            attempt(file.toString(), () -> {
                if (isArchive(name)) {
                    searchJar(file);
                } else if (isWanted(name)) {
                    try (InputStream in = Files.newInputStream(file)) {
                        read(name, unpacked.meter(in), file.toString(), contents, 0);
                    }
                }
            });
        }
        finish(contents, root.toString());
    }

    private Set<Path> filesUnder(Path root) throws IOException {
        Set<Path> files = new TreeSet<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            private final Set<Path> visited = new HashSet<>();

            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                    throws IOException {
                return visited.add(directory.toRealPath()) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                if (!(failure instanceof FileSystemLoopException)) {
                    gaps.add(file + ": " + describe(failure));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    /** By its central directory, which also works for a jar that starts with a launch script. */
    private void searchJar(Path jar) throws IOException {
        JarContents contents = new JarContents();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(each -> isWanted(each.getName())).toList()) {
                String origin = jar + "!/" + entry.getName();
                attempt(origin, () -> {
                    try (InputStream in = zip.getInputStream(entry)) {
                        read(entry.getName(), unpacked.meter(in), origin, contents, 0);
                    }
                });
            }
        }
        finish(contents, jar.toString());
    }

    private void searchNested(InputStream in, String origin, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("jars are searched only " + MAX_DEPTH + " deep; unpack it first");
        }
        InputStream buffered = new BufferedInputStream(in);
        buffered.mark(2);
        if (buffered.read() != 'P' || buffered.read() != 'K') {
            throw new ZipException("no zip header at its start");
        }
        buffered.reset();
        JarContents contents = new JarContents();
        try (ZipInputStream zip = new ZipInputStream(buffered)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String name = entry.getName();
                String inner = origin + "!/" + name;
                InputStream data = unpacked.meter(zip);
                attempt(inner, () -> read(name, data, inner, contents, depth));
                // The next entry is reached only by unpacking this one, so that counts too.
                data.transferTo(OutputStream.nullOutputStream());
            }
        }
        finish(contents, origin);
    }

    private void read(String name, InputStream in, String origin, JarContents contents, int depth) throws IOException {
        if (ListFiles.isList(name)) {
            contents.addList(ListReader.read(listBytes.meter(in)));
        } else if (JarContents.isClass(name) && !name.startsWith(OWN_INTERNALS)) {
            contents.addClass(name, in);
        } else if (isArchive(name)) {
            searchNested(in, origin, depth + 1);
        }
    }

    private void finish(JarContents contents, String origin) {
        List<ClassList> current = contents.currentLists();
        current.forEach(list -> inventory.add(list, origin));
        lists += current.size();
        int stale = contents.listCount() - current.size();
        if (stale > 0) {
            notes.add(origin + ": left out " + stale
                    + (stale == 1 ? " event list whose class is" : " event lists whose classes are") + " not there");
        }
        List<String> unlisted = contents.unlistedClasses();
        if (!unlisted.isEmpty()) {
            int named = Math.min(unlisted.size(), CLASSES_NAMED);
            gaps.add(origin + " has no event list for " + String.join(", ", unlisted.subList(0, named))
                    + (named < unlisted.size() ? " and " + (unlisted.size() - named) + " more classes" : "")
                    + ", where events are defined; compile with ringmark-compiler");
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private void attempt(String origin, Step step) throws ByteBudget.ExhaustedException {
        try {
            step.run();
        } catch (ByteBudget.ExhaustedException spent) {
            throw spent;
        } catch (IOException | IllegalArgumentException e) {
            gaps.add(origin + ": " + describe(e));
        }
    }

    private static boolean isWanted(String name) {
        return ListFiles.isList(name) || JarContents.isClass(name) || isArchive(name);
    }

    private static boolean isArchive(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.endsWith(".jar") || lower.endsWith(".war") || lower.endsWith(".ear");
    }

    /** The zip classes throw {@link IllegalArgumentException} for an entry's name that is not UTF-8. */
    private static String describe(Exception failure) {
        if (failure instanceof ZipException || failure instanceof IllegalArgumentException) {
            return "it is not a jar, or is damaged (" + failure.getMessage() + ")";
        }
        return failure instanceof AccessDeniedException
                ? "permission denied"
                : Objects.requireNonNullElse(failure.getMessage(), "it is cut short");
    }
}
