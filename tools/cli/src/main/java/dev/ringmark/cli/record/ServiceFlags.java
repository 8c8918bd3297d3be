package dev.ringmark.cli.record;

import dev.ringmark.daemon.services.ProcessLookup;
import dev.ringmark.daemon.services.RunDirectories;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say which running services a command is for. */
public final class ServiceFlags {
    @Option(
            names = {"-p", "--pid"},
            paramLabel = "PID",
            description = "This process, by its id or by an instance's id from 'ringmark ps'. It may be repeated.")
    List<String> pids = new ArrayList<>();

    @Option(
            names = "--service",
            paramLabel = "PATTERN",
            description = "Services whose name matches, also those that start later.")
    List<String> services = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "KEY=PATTERN",
            description = "Services with a matching label. If it is repeated, all must match.")
    List<String> labels = new ArrayList<>();

    public boolean isEmpty() {
        return pids.isEmpty() && services.isEmpty() && labels.isEmpty();
    }

    /**
     * Selects all services if no option is given.
     *
     * @throws IllegalArgumentException if an option is wrong
     * @throws IOException if a process is not traceable
     */
    public ServiceSelector resolve(RunDirectory run, RecordingOptions options) throws IOException {
        List<String> servicePatterns = servicePatterns();
        List<String> labelPatterns = labelPatterns();
        return new ServiceSelector(
                false, processes(run, pids, options.agent().needsAgent()), servicePatterns, labelPatterns);
    }

    /** The run directory of the processes that {@code --pid} names, or else this user's. */
    RunDirectory runDirectory(RecordingOptions options) throws IOException {
        // Nothing is created in another process's files unless an agent is to use it.
        return RunDirectories.reaching(
                lookups(pids), pids.isEmpty() || options.agent().needsAgent());
    }

    static List<String> processes(RunDirectory run, List<String> lists, boolean anyJvm) throws IOException {
        List<String> processes = new ArrayList<>();
        for (ProcessLookup lookup : lookups(lists)) {
            processes.add(lookup.resolve(run, anyJvm));
        }
        return processes.stream().distinct().toList();
    }

    /** Each of {@code lists} holds ids as {@code pgrep} or {@code pidof} separate them, or with commas. */
    static List<ProcessLookup> lookups(List<String> lists) {
        List<ProcessLookup> lookups = new ArrayList<>();
        for (String list : lists) {
            for (String id : list.strip().split("[,\\s]+", -1)) {
                try {
                    lookups.add(ProcessLookup.parse(id));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException("--pid: " + e.getMessage(), e);
                }
            }
        }
        return lookups;
    }

    private List<String> servicePatterns() {
        try {
            return EventSelection.parse(services).patterns();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--service: " + e.getMessage(), e);
        }
    }

    private List<String> labelPatterns() {
        List<String> patterns = new ArrayList<>();
        for (String list : labels) {
            for (String label : list.split(",", -1)) {
                String[] parts = label.split("=", 2);
                if (parts.length < 2 || parts[0].isBlank()) {
                    throw new IllegalArgumentException(
                            "--label: \"" + label + "\" is not key=value, as in zone=a or tier=*");
                }
                patterns.add(parts[0].strip() + "=" + parts[1].strip());
            }
        }
        return patterns;
    }
}
