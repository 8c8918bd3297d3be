package dev.ringmark.cli;

import dev.ringmark.consumer.Summary;
import dev.ringmark.daemon.ProgramRecording;
import dev.ringmark.rundir.RecordingOptions;
import dev.ringmark.rundir.SelectionCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "record",
        customSynopsis = "ringmark record [-o DIR] [-e PATTERN]... [OPTION]... -- PROGRAM [ARG]...",
        sortOptions = false,
        description = {
            "Run a program and record its events.",
            "",
            "Every JVM that the program starts is recorded too. Input, output, signals and the exit status pass"
                    + " through. A summary follows on stderr.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark record -o traces -- java -cp \"$(ringmark classpath):.\" App",
            "  ringmark record -e 'shop:*' -x shop:search -- java -jar shop.jar",
            "  ringmark record --context trace-id --threshold 'db:*=5ms' -- ./start.sh",
            "  ringmark record --buffers per-thread --buffer-size 128m -- ./start.sh"
        })
final class RecordCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    RecordingFlags flags = new RecordingFlags();

    @Mixin
    HelpOption help = new HelpOption();

    @Parameters(arity = "1..*", paramLabel = "PROGRAM", description = "The command to run, with its arguments.")
    List<String> command = new ArrayList<>();

    private RecordCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Options end at the program's name, so that its own are never taken for ours. */
    static CommandLine commandLine(Terminal terminal) {
        return new CommandLine(new RecordCommand(terminal)).setStopAtPositional(true);
    }

    @Override
    public Integer call() throws InterruptedException {
        RecordingOptions options;
        try {
            options = flags.toOptions();
        } catch (IllegalArgumentException e) {
            terminal.report(e.getMessage() + "; see 'ringmark record --help'");
            return ExitStatus.WRONG_USAGE;
        }
        ProcessBuilder program = new ProcessBuilder(command).inheritIO();
        Installation.restoreCallerEnvironment(program.environment());
        try {
            Path directory = output.choose();
            ProgramRecording.Result result = ProgramRecording.start(program, directory, options, terminal::report)
                    .await();
            summarize(result, options);
            return result.exitStatus() == 0 && !result.intact() ? ExitStatus.FAILED : result.exitStatus();
        } catch (IOException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
    }

    private void summarize(ProgramRecording.Result result, RecordingOptions options) {
        if (result.traces().isEmpty()) {
            terminal.report("nothing was recorded; unless a reason is given above, the program defined no event or"
                    + " lacks the output of 'ringmark classpath' on its class path");
            return;
        }
        SelectionCheck.afterwards(
                        options, result.traces().stream().map(Summary::types).toList())
                .all()
                .forEach(terminal::report);
        for (Summary trace : result.traces()) {
            terminal.report(trace.describe());
        }
    }
}
