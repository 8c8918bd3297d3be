package dev.ringmark.cli.launch;

import dev.ringmark.cli.record.Installation;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Screen;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.record.SignalForwarder;
import dev.ringmark.os.ForegroundJob;
import dev.ringmark.os.OperatingSystem;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Does for the runnable jar what the {@code ringmark} script does. A JVM's options and locale are fixed once it runs, so
 * this starts a second one, passes signals on to it, and ends with its status.
 */
public final class JarLauncher {
    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w*GC\\b");

    /** As after SIGKILL. */
    private static final int KILLED = 128 + 9;

    private JarLauncher() {}

    public static void main(String[] args) throws InterruptedException {
        Terminal terminal = Terminal.standard();
        try {
            ProcessBuilder tools = toolsFor(List.of(args));
            SignalForwarder signals = SignalForwarder.install(terminal::report);
            Process process = tools.start();
            signals.forwardTo(process);
            System.exit(process.waitFor());
        } catch (IOException e) {
            terminal.report("cannot start the tools: " + PrivateFiles.describe(e));
            System.exit(ExitStatus.FAILED);
        }
    }

    /** Returns the command's true arguments. If this class started the JVM, that will not outlive its launcher. */
    public static String[] takeOver(String[] args) {
        Long launcher = Long.getLong(ForegroundJob.LAUNCHER_PROPERTY);
        if (launcher == null) {
            return args;
        }
        Runnable halt = () -> Runtime.getRuntime().halt(KILLED);
        ProcessHandle.of(launcher).ifPresentOrElse(process -> haltAfter(process, halt), halt);
        return PassedArguments.decode(args);
    }

    private static void haltAfter(ProcessHandle launcher, Runnable halt) {
        var unused = launcher.onExit().thenRun(halt);
    }

    private static ProcessBuilder toolsFor(List<String> args) throws IOException {
        ProcessBuilder tools = new ProcessBuilder().inheritIO();
        Map<String, String> environment = tools.environment();
        List<String> given = givenOptions(optionsIn(environment));
        if (PassedArguments.isLocaleAscii()) {
            Installation.setAside(environment, "LC_ALL");
            environment.put("LC_ALL", "C.UTF-8");
        }
        if (args.indexOf("record") == 0) {
            OPTION_VARIABLES.forEach(variable -> Installation.setAside(environment, variable));
        }

        List<String> command = new ArrayList<>(List.of(Installation.java().toString()));
        if (!COLLECTOR.matcher(optionsIn(environment) + " " + given).find()) {
            command.add("-XX:+UseSerialGC");
        }
        for (String name : optionFilesFor(args)) {
            command.add("@" + Installation.jvmOptions(name));
        }
        if (OperatingSystem.CURRENT == OperatingSystem.LINUX ? Platform.standardErrorIsTerminal() : Screen.isThere()) {
            command.add("-D" + Terminal.PROPERTY + "=true");
        }
        command.addAll(given);
        command.add("-D" + ForegroundJob.LAUNCHER_PROPERTY + "=" + Platform.pid());
        command.addAll(List.of("-jar", Installation.toolsJar().toString()));
        command.addAll(PassedArguments.encode(args));
        return tools.command(command);
    }

    private static List<String> optionFilesFor(List<String> args) {
        boolean sends = args.stream().anyMatch(arg -> arg.equals("--to") || arg.startsWith("--to="));
        return switch (args.isEmpty() ? "" : args.get(0)) {
            case "daemon" -> List.of("tls", "daemon", "all");
            case "relay" -> List.of("tls", "all");
            case "record" -> List.of(sends ? "tls" : "record", "all");
            case "print", "stats" -> List.of("read", "all");
            default -> List.of("all");
        };
    }

    /** Properties and settings such as the heap's size, from before {@code -jar}. An agent has started already. */
    private static List<String> givenOptions(String fromVariables) {
        List<String> inherited = List.of(fromVariables.split("\\s+", -1));
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("(?s)-(D|X(?!run)).*") && !inherited.contains(option))
                .toList();
    }

    private static String optionsIn(Map<String, String> environment) {
        return OPTION_VARIABLES.stream()
                .map(variable -> environment.getOrDefault(variable, ""))
                .collect(Collectors.joining(" "));
    }
}
