package dev.ringmark.compiler;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListReader;
import dev.ringmark.eventlist.ListWriter;
import dev.ringmark.eventlist.ListedEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the event lists in a class output directory in sync with its classes, also in incremental builds. */
final class OutputDirectory {
    private record Earlier(String className, ListedEvent event, String place) {}

    private final Javac javac;
    private final Path root;
    private final Set<String> classesInSource;
    private @Nullable Map<String, List<Earlier>> earlierByName;

    /** The set is live: it grows as javac finds more sources. */
    OutputDirectory(Javac javac, Path root, Set<String> classesInSource) {
        this.javac = javac;
        this.root = root;
        this.classesInSource = classesInSource;
    }

    /** Called once the class file is written. */
    void update(ScannedClass scanned, ClassList list) throws IOException {
        if (earlierByName == null) {
            earlierByName = sweep();
        }
        Path file = root.resolve(ListFiles.listOf(scanned.name()));
        if (refuseSecondSignatures(scanned, earlierByName)) {
            // Left in place, it would look up to date, and the next build would pass.
            Files.deleteIfExists(root.resolve(ListFiles.classFileOf(scanned.name())));
            Files.deleteIfExists(file);
        } else if (list.isEmpty()) {
            if (Files.exists(file)) {
                Files.delete(file);
            }
        } else {
            Files.createDirectories(root.resolve(ListFiles.DIRECTORY));
            Files.write(file, ListWriter.bytesOf(list));
        }
    }

    /** Deletes the lists whose classes are gone, and reads the others. */
    private Map<String, List<Earlier>> sweep() throws IOException {
        Map<String, List<Earlier>> byName = new HashMap<>();
        for (Path file : SourceLayout.entriesOf(root.resolve(ListFiles.DIRECTORY))) {
            String name = file.getFileName().toString();
            if (!name.endsWith(ListFiles.SUFFIX)) {
                continue;
            }
            String className = name.substring(0, name.length() - ListFiles.SUFFIX.length());
            if (!Files.exists(root.resolve(ListFiles.classFileOf(className)))) {
                Files.deleteIfExists(file);
            } else if (!classesInSource.contains(className)) {
                addDefinitions(file, byName);
            }
        }
        return byName;
    }

    private static void addDefinitions(Path file, Map<String, List<Earlier>> byName) {
        try (InputStream in = Files.newInputStream(file)) {
            ClassList list = ListReader.read(in);
            for (ClassList.Definition definition : list.definitions()) {
                byName.computeIfAbsent(definition.event().name(), name -> new ArrayList<>())
                        .add(new Earlier(list.className(), definition.event(), list.place(definition.line())));
            }
        } catch (IOException ignored) {
            // Another class's damaged list must not stop this one. The list command reports it.
        }
    }

    private boolean refuseSecondSignatures(ScannedClass scanned, Map<String, List<Earlier>> byName) {
        boolean refused = false;
        for (ScannedClass.Definition definition : scanned.definitions()) {
            ListedEvent event = definition.event();
            for (Earlier other : byName.getOrDefault(event.name(), List.of())) {
                if (other.event().contradicts(event) && !classesInSource.contains(other.className())) {
                    javac.error(
                            definition.path(),
                            Bindings.conflict(event, scanned.place(definition.line()), other.event(), other.place())
                                    + ", or clean " + root + " if that class is out of date");
                    refused = true;
                    break;
                }
            }
        }
        return refused;
    }
}
