package dev.ringmark.cli.inspect;

import dev.ringmark.cli.read.TraceReading;
import dev.ringmark.cli.terminal.ClosedPipe;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.agent.MethodQuery;
import dev.ringmark.daemon.services.EventQuery;
import dev.ringmark.daemon.services.ProcessLookup;
import dev.ringmark.eventlist.inventory.Difference;
import dev.ringmark.eventlist.inventory.Inventory;
import dev.ringmark.eventlist.inventory.JarSearch;
import dev.ringmark.filter.methods.MethodSelector;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "list",
        description = {
            "Show the markers and tracepoints of jars or of a running process, or its methods.",
            "",
            "A process lists what it has defined so far. For jars, nested ones too, it reads the lists that the"
                    + " compiler plug-in writes. Names that are defined with different fields are reported."
                    + " The status is 3 if events may be missing from the result.",
            "",
            "With selectors after a process, it shows the methods that --method would probe there now. That loads the"
                    + " agent for a moment, and changes no class.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark list 4242",
            "  ringmark list 4242 'com.shop.*::get*'",
            "  ringmark list app.jar",
            "  ringmark list --format json lib/*.jar | jq -r '.events[].name'",
            "  ringmark list --diff --check app-1.0.jar app-1.1.jar"
        })
public final class ListCommand implements Callable<Integer> {
    private final Terminal terminal;
    private boolean partial;

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    FormatOption form = new FormatOption();

    @Option(names = "--diff", description = "Compare two releases, the older first. Debug events are left out.")
    boolean diff;

    @Option(names = "--check", description = "Exit with status 1 on a conflict, or with --diff on a difference.")
    boolean check;

    @Parameters(
            paramLabel = "PID|JAR|DIR",
            arity = "1..*",
            description =
                    "A process as 'ringmark ps' shows it, a jar or WAR, or a directory of classes or jars. Method selectors may follow a process.")
    List<String> sources = new ArrayList<>();

    public ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (diff && sources.size() != 2) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--diff takes two jars or directories, the old and the new, not " + sources.size());
        }
        try {
            if (!diff && sources.size() > 1 && isProcess(sources.get(0)) && isSelector(sources.get(1))) {
                return showMethods(ProcessLookup.parse(sources.get(0)), sources.subList(1, sources.size()));
            }
            return diff ? compare(load(sources.subList(0, 1)), load(sources.subList(1, 2))) : show(load(sources));
        } catch (IOException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
    }

    private static boolean isProcess(String source) {
        return ProcessLookup.isId(source) && !new File(source).exists();
    }

    private static boolean isSelector(String source) {
        return !ProcessLookup.isId(source)
                && !source.matches("(?i).*([/\\\\].*|\\.[jwe]ar)")
                && !new File(source).exists();
    }

    private int showMethods(ProcessLookup process, List<String> written) throws IOException {
        List<MethodSelector> selectors;
        try {
            selectors = MethodSelector.parseAll(String.join(";", written));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
        }
        if (selectors.stream().allMatch(MethodSelector::excludes)) {
            throw new ParameterException(spec.commandLine(), "name the methods to list, as in com.shop.*");
        }
        MethodQuery.Answer answer = MethodQuery.ask(process, selectors);
        print(form.format == OutputFormat.TEXT ? MethodList.text(answer.methods()) : MethodList.json(answer.methods()));
        answer.notes().forEach(terminal::report);
        partial = !answer.complete();
        return answer.methods().isEmpty() && !partial ? ExitStatus.FAILED : status(false);
    }

    private Path pathOf(String source) {
        try {
            return Path.of(source);
        } catch (InvalidPathException e) {
            throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
        }
    }

    private Inventory load(List<String> given) throws IOException {
        Inventory inventory = new Inventory();
        int lists = 0;
        List<String> gaps = new ArrayList<>();
        for (String source : given) {
            if (isProcess(source)) {
                EventQuery.Answers answers = ProcessEvents.addTo(inventory, ProcessLookup.parse(source));
                lists += answers.events().size();
                gaps.addAll(answers.gaps());
                continue;
            }
            JarSearch.Outcome outcome = JarSearch.run(pathOf(source), inventory);
            lists += outcome.lists();
            gaps.addAll(outcome.gaps());
            outcome.notes().forEach(terminal::report);
        }
        gaps.stream().limit(TraceReading.MAX_DAMAGE_LINES).forEach(terminal::report);
        if (gaps.size() > TraceReading.MAX_DAMAGE_LINES) {
            terminal.report("and " + (gaps.size() - TraceReading.MAX_DAMAGE_LINES) + " more such places");
        }
        if (lists == 0 && !gaps.isEmpty()) {
            throw new IOException("found no event list that can be read");
        }
        partial |= !gaps.isEmpty();
        return inventory;
    }

    private int show(Inventory inventory) throws IOException {
        print(form.format == OutputFormat.TEXT ? ListText.of(inventory) : ListJson.of(inventory));
        return status(!inventory.conflicts().isEmpty());
    }

    private int compare(Inventory older, Inventory newer) throws IOException {
        Difference difference = Difference.between(older, newer);
        print(form.format == OutputFormat.TEXT ? ListText.of(difference) : ListJson.of(difference));
        if (!older.dynamic().isEmpty() || !newer.dynamic().isEmpty()) {
            terminal.report(
                    "definitions that are computed at run time were not compared; list each jar to see where they are");
        }
        return status(!difference.isEmpty());
    }

    private int status(boolean hasFindings) {
        if (check && hasFindings) {
            return ExitStatus.FAILED;
        }
        return partial ? ExitStatus.PARTIAL : ExitStatus.DONE;
    }

    private void print(String result) throws IOException {
        try {
            terminal.out().write(result.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            if (!ClosedPipe.caused(e)) {
                throw new IOException(
                        "cannot write the output: " + e.getMessage() + "; make room, or send it elsewhere", e);
            }
        }
    }
}
