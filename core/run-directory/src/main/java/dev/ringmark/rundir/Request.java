package dev.ringmark.rundir;

import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A consumer's request for a recording. While its file exists, every instance that it selects records.
 *
 * @param id names its file and the recording's directory in each instance; never used twice
 * @param name what people call the recording
 * @param output absolute, as the consumer sees it
 * @param fromConfig whether the daemon's config file made it, and so may withdraw it
 */
public record Request(
        String id,
        String name,
        Drainer drainer,
        Path output,
        ServiceSelector selector,
        RecordingOptions options,
        boolean fromConfig) {

    /** Leaves room for the random part of an id. */
    public static final int MAX_NAME_CHARS = 48;

    private static final int ID_CHARS = 8;

    /** Creates one with a new id. Throws {@link IllegalArgumentException} for a wrong name or contradictory options. */
    public static Request create(
            String name, Drainer drainer, Path output, ServiceSelector selector, RecordingOptions options) {
        if (name.length() > MAX_NAME_CHARS || !RunDirectory.isPlainName(name)) {
            throw new IllegalArgumentException("\"" + name + "\" is not a recording's name: up to " + MAX_NAME_CHARS
                    + " letters, digits, '.', '-' and '_', the first a letter or digit");
        }
        String id = name + "-" + Platform.randomId().toString().substring(0, ID_CHARS);
        return new Request(id, name, drainer, output.toAbsolutePath().normalize(), selector, options.checked(), false);
    }

    /** Running services apply only changes to the enable and disable switches. */
    public Request withOptions(RecordingOptions changed) {
        return new Request(id, name, drainer, output, selector, changed, fromConfig);
    }

    public Request withOutput(Path changed) {
        return new Request(id, name, drainer, changed, selector, options, fromConfig);
    }

    public Request markedFromConfig() {
        return new Request(id, name, drainer, output, selector, options, true);
    }

    /** Whether the request is meant for that instance. The instance itself must check the launch token. */
    public boolean isFor(InstanceInfo instance) {
        if (instance.isAgent() && drainer != Drainer.NONE) {
            return instance.agent().equals(InstanceInfo.RESIDENT)
                    ? options.agent().needsAgent() && selector.selects(instance)
                    : instance.agent().equals(id);
        }
        return selector.selects(instance);
    }

    /** Names the traces that share its size and age limits: those of this run of a command, or all with this name. */
    public String family() {
        return drainer == Drainer.DAEMON ? "named " + name : "command " + id;
    }

    /** Rejects an unknown key, which might be an option meant to keep a secret out of the trace. */
    static Request from(String id, KeyValues entry) throws IOException {
        List<String> release = entry.take(KeyValues.RELEASE);
        try {
            Request request = new Request(
                    id,
                    entry.takeOne("name"),
                    Drainer.parse(entry.takeOne("consumer")),
                    Platform.storedPath(entry.takeOne("output")),
                    ServiceSelector.takeFrom(entry),
                    RecordingOptions.fromStored(entry::take),
                    !entry.take("from-config").isEmpty());
            entry.checkAllTaken();
            return request;
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "Ringmark " + Platform.release() + " cannot follow the request " + id + " of Ringmark "
                            + String.join(" ", release) + ": " + e.getMessage(),
                    e);
        }
    }

    KeyValues toEntry() {
        KeyValues entry = KeyValues.forFile()
                .with("name", name)
                .with("consumer", drainer.label())
                .with("output", Platform.storedText(output))
                .withAll("from-config", fromConfig ? List.of("true") : List.of());
        options.store(selector.addTo(entry)::with);
        return entry;
    }
}
