package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.daemon.named.RecordingLookup;
import dev.ringmark.daemon.named.SavedTraces;
import dev.ringmark.relay.send.DeliveryWaiter;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that gets finished traces out of recordings that go on, and prints their paths. */
abstract class SavingCommand extends ControlCommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "A recording, as 'ringmark ps' shows it.")
    @Nullable
    String name;

    @Option(
            names = {"-p", "--pid"},
            paramLabel = "PID",
            description = "Only in this process; without NAME, each of its recordings. It may be repeated.")
    List<String> pids = new ArrayList<>();

    SavingCommand(Terminal terminal) {
        super(terminal);
    }

    abstract SavedTraces save(RecordingLookup lookup) throws IOException;

    RunDirectory runDirectory() throws IOException {
        return RunDirectory.findConfigured();
    }

    @Override
    public final int run() throws IOException {
        if (name == null && pids.isEmpty()) {
            throw new IllegalArgumentException("name a recording, or a process with --pid");
        }
        RunDirectory run = runDirectory();
        SavedTraces saved = save(new RecordingLookup(run, name, ServiceFlags.processes(run, pids, false)));
        List<Path> spooled = new ArrayList<>();
        for (Path trace : saved.traces()) {
            if (Spool.relayOf(trace) == null) {
                printLine(trace.toString());
            } else {
                spooled.add(trace);
            }
        }
        return DeliveryWaiter.await(run, spooled, terminal::report) && saved.complete()
                ? ExitStatus.DONE
                : ExitStatus.FAILED;
    }
}
