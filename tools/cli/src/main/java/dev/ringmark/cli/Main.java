package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.cli.inspect.ListCommand;
import dev.ringmark.cli.inspect.PsCommand;
import dev.ringmark.cli.inspect.StatusCommand;
import dev.ringmark.cli.launch.JarLauncher;
import dev.ringmark.cli.live.TailCommand;
import dev.ringmark.cli.live.TopCommand;
import dev.ringmark.cli.read.DiffCommand;
import dev.ringmark.cli.read.ExplainCommand;
import dev.ringmark.cli.read.ExportCommand;
import dev.ringmark.cli.read.PrintCommand;
import dev.ringmark.cli.read.ReportCommand;
import dev.ringmark.cli.read.SnapshotsCommand;
import dev.ringmark.cli.read.SqlCommand;
import dev.ringmark.cli.read.StatsCommand;
import dev.ringmark.cli.record.ClasspathCommand;
import dev.ringmark.cli.record.DaemonCommand;
import dev.ringmark.cli.record.RecordCommand;
import dev.ringmark.cli.record.RecoverCommand;
import dev.ringmark.cli.record.RelayCommand;
import dev.ringmark.cli.record.RotateCommand;
import dev.ringmark.cli.record.SendCommand;
import dev.ringmark.cli.record.SnapshotCommand;
import dev.ringmark.cli.record.StartCommand;
import dev.ringmark.cli.record.StopCommand;
import dev.ringmark.cli.record.SwitchCommand;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code ringmark} command. */
@Command(
        name = "ringmark",
        synopsisSubcommandLabel = "COMMAND",
        description = "A low-overhead binary trace recorder for JVM services.%n",
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark demo",
            "  ringmark record -o traces -- java -cp \"$(ringmark classpath):.\" App",
            "  ringmark stats traces",
            "  ringmark print traces",
            "  ringmark help record",
            "",
            "Exit status: 0 done, 1 failed, 2 wrong usage, 3 partial (a damaged trace)."
        })
public final class Main implements Callable<Integer> {
    /** In the order of the help. */
    private static final List<String> COMMANDS = List.of(
            "demo",
            "classpath",
            "record",
            "ps",
            "list",
            "tail",
            "top",
            "daemon",
            "start",
            "enable",
            "disable",
            "rotate",
            "snapshot",
            "stop",
            "status",
            "recover",
            "relay",
            "send",
            "snapshots",
            "print",
            "stats",
            "explain",
            "diff",
            "report",
            "sql",
            "export",
            "help");

    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        System.exit(run(Terminal.standard(), JarLauncher.takeOver(args)));
    }

    /** For tools that describe the commands, such as the generator of manual pages. */
    public static CommandLine allCommands() {
        return commandLine(Terminal.standard());
    }

    /** Runs one command line, and returns its exit status. */
    static int run(Terminal terminal, String... args) {
        CommandLine line = commandLine(terminal, args);
        try {
            return line.execute(args);
        } catch (OutOfMemoryError e) {
            terminal.report("out of memory; read fewer traces at once, or give Java a larger heap with -Xmx");
            return failureStatusOf(
                    args.length == 0 ? line : line.getSubcommands().getOrDefault(args[0], line));
        }
    }

    /** Runs when no command is named. */
    @Override
    public Integer call() {
        commandLine(terminal).usage(terminal.err());
        return ExitStatus.WRONG_USAGE;
    }

    /** Builds only the command that is named, if one is: building them all slows every start. */
    private static CommandLine commandLine(Terminal terminal, String... args) {
        CommandLine line = new CommandLine(new Main(terminal));
        boolean named = args.length > 0 && COMMANDS.contains(args[0]) && !args[0].equals("help");
        for (String name : named ? List.of(args[0]) : COMMANDS) {
            line.addSubcommand(command(name, terminal));
        }
        // Picocli applies settings only to the subcommands that exist already, so those are added first.
        line.setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(terminal.err())
                .setParameterExceptionHandler((mistake, words) -> reportUsage(terminal, mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> reportBug(terminal, failure, command));
        line.getCommandSpec().version("ringmark " + version());
        return line;
    }

    private static Object command(String name, Terminal terminal) {
        return switch (name) {
            case "demo" -> new DemoCommand(terminal);
            case "classpath" -> new ClasspathCommand(terminal);
            case "record" -> RecordCommand.commandLine(terminal);
            case "ps" -> new PsCommand(terminal);
            case "list" -> new ListCommand(terminal);
            case "tail" -> TailCommand.commandLine(terminal);
            case "top" -> TopCommand.commandLine(terminal);
            case "daemon" -> new DaemonCommand(terminal);
            case "start" -> new StartCommand(terminal);
            case "enable" -> new SwitchCommand.Enable(terminal);
            case "disable" -> new SwitchCommand.Disable(terminal);
            case "rotate" -> new RotateCommand(terminal);
            case "snapshot" -> new SnapshotCommand(terminal);
            case "stop" -> new StopCommand(terminal);
            case "status" -> new StatusCommand(terminal);
            case "recover" -> new RecoverCommand(terminal);
            case "relay" -> new RelayCommand(terminal);
            case "send" -> new SendCommand(terminal);
            case "snapshots" -> new SnapshotsCommand(terminal);
            case "print" -> new PrintCommand(terminal);
            case "stats" -> new StatsCommand(terminal);
            case "explain" -> ExplainCommand.commandLine(terminal);
            case "diff" -> DiffCommand.commandLine(terminal);
            case "report" -> new ReportCommand(terminal);
            case "sql" -> SqlCommand.commandLine(terminal);
            case "export" -> ExportCommand.commandLine(terminal);
            default -> helpCommand();
        };
    }

    private static CommandLine helpCommand() {
        CommandLine help = new CommandLine(new HelpCommand());
        help.getCommandSpec()
                .usageMessage()
                .header("Show the help of a command.")
                .description("%nWithout COMMAND, list the commands.%n")
                .footerHeading("%nExamples:%n")
                .footer("  ringmark help stats");
        return help;
    }

    private static int reportUsage(Terminal terminal, ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String problem = String.valueOf(mistake.getMessage());
        if (mistake instanceof CommandLine.UnmatchedArgumentException unmatched
                && command.getParent() == null
                && !unmatched.isUnknownOption()) {
            problem = "unknown command '" + unmatched.getUnmatched().get(0) + "'";
        }
        terminal.report(Character.toLowerCase(problem.charAt(0)) + problem.substring(1) + "; see '"
                + command.getCommandSpec().qualifiedName() + " --help'");
        return ExitStatus.WRONG_USAGE;
    }

    private static int reportBug(Terminal terminal, Exception failure, CommandLine command) {
        StackTraceElement[] stack = failure.getStackTrace();
        String place = stack.length == 0 ? "" : " in " + stack[0];
        terminal.report("internal error: " + failure + place + "; please report it");
        return failureStatusOf(command);
    }

    /** {@link ExitStatus#FAILED}, unless the command gives that status another meaning. */
    private static int failureStatusOf(CommandLine command) {
        return command.getCommandSpec().exitCodeOnExecutionException();
    }

    /** The version comes from the manifest, which only a jar has. */
    private static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(development build)");
    }
}
