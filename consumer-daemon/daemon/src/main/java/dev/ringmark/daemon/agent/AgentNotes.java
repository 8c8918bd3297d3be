package dev.ringmark.daemon.agent;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.ServiceNote;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reports the notes of one recording's agents, each topic once for each agent. Not thread-safe. */
public final class AgentNotes {
    private final Consumer<String> messages;
    private final Map<Path, Followed> recordings = new HashMap<>();
    private final Set<String> said = new HashSet<>();
    private final Set<String> topicsSaid = new HashSet<>();

    private record Followed(Catalog catalog, List<EventType> types) {}

    public AgentNotes(Consumer<String> messages) {
        this.messages = messages;
    }

    /** {@code withUnmatched} is false for a program that is starting, and has yet to load its classes. */
    public void follow(RecordingFiles files, boolean withUnmatched) {
        Followed followed =
                recordings.computeIfAbsent(files.path(), first -> new Followed(files.catalog(), new ArrayList<>()));
        try {
            if (followed.catalog().hasUnread()) {
                followed.catalog().readNew().stream().map(RecordedType::type).forEach(followed.types()::add);
                for (ServiceNote note : followed.catalog().notes()) {
                    boolean due = note.kind() == ServiceNote.Kind.DOUBT
                            ? withUnmatched
                            : note.kind() != ServiceNote.Kind.SETTLED;
                    if (due && said.add(files.path() + note.topic())) {
                        topicsSaid.add(note.topic());
                        messages.accept(RunningService.describe(files.info()) + ": " + note.text());
                    }
                }
            }
        } catch (IOException endedOrDamaged) {
            // Its summary has the notes, and its consumer reports damage.
        }
    }

    /** What the recordings that were followed have declared so far. */
    public List<KnownTypes> types() {
        return recordings.values().stream()
                .map(followed -> new KnownTypes(
                        followed.types(),
                        followed.catalog().otherNames(),
                        followed.catalog().notes()))
                .toList();
    }

    /**
     * Reports the remaining notes. A warning that nothing matched is dropped if any JVM found a match: a build tool
     * lacks the classes of the tests that it forks.
     */
    public void finish(List<Summary> traces) {
        List<ServiceNote> notes =
                traces.stream().flatMap(trace -> trace.types().notes().stream()).toList();
        Set<String> settled = new HashSet<>();
        notes.stream()
                .filter(note -> note.kind() == ServiceNote.Kind.SETTLED)
                .forEach(note -> settled.add(note.topic()));
        for (ServiceNote note : notes) {
            if (note.kind() != ServiceNote.Kind.PROGRESS
                    && !settled.contains(note.topic())
                    && topicsSaid.add(note.topic())) {
                messages.accept(note.text());
            }
        }
    }
}
