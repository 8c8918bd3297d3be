package dev.ringmark.daemon.agent;

import dev.ringmark.daemon.services.ProcessLookup;
import dev.ringmark.daemon.services.RunDirectories;
import dev.ringmark.daemon.services.TargetJvm;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Asks a running JVM which methods some selectors would match. The agent changes no class, and leaves at once. */
public final class MethodQuery {
    private static final int MAX_ANSWER_BYTES = 32 << 20;

    private MethodQuery() {}

    /**
     * One method.
     *
     * @param span the name that its spans would have, which is an interface's if it was selected through that
     */
    public record Method(String className, String name, List<String> parameters, String span) {}

    /**
     * What the JVM said.
     *
     * @param notes a sentence for each selector or value that matches nothing, and for what is left out
     * @param complete false if methods are left out
     */
    public record Answer(List<Method> methods, List<String> notes, boolean complete) {}

    public static Answer ask(ProcessLookup process, List<MethodSelector> selectors) throws IOException {
        RunDirectory run = RunDirectories.reaching(List.of(process), true);
        TargetJvm jvm = AgentAttacher.find(process.resolve(run, true));
        Path file = run.path().resolve("methods-" + Platform.randomId());
        String joined = selectors.stream().map(MethodSelector::text).distinct().collect(Collectors.joining(";"));
        try {
            jvm.load(AgentJar.locate(), run, "list", Platform.storedText(file), joined);
            return parse(PrivateFiles.readText(file, MAX_ANSWER_BYTES));
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "the agent gave no list in process " + jvm.pid() + ", whose standard error says why", e);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** Reads what the agent's {@code MethodListing} writes. */
    private static Answer parse(String text) throws IOException {
        List<Method> methods = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        boolean complete = true;
        for (String line : text.lines().toList()) {
            String[] fields = line.split("\t", -1);
            if (fields.length == 5 && fields[0].equals("method")) {
                List<String> parameters = fields[3].isEmpty() ? List.of() : List.of(fields[3].split(",", -1));
                methods.add(new Method(fields[1], fields[2], parameters, fields[4]));
            } else if (fields.length == 2 && fields[0].matches("note|gap")) {
                notes.add(fields[1]);
                complete &= fields[0].equals("note");
            } else {
                throw new IOException("the agent's list of methods is damaged");
            }
        }
        return new Answer(methods, notes, complete);
    }
}
