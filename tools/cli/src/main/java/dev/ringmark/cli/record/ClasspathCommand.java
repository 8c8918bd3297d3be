package dev.ringmark.cli.record;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.daemon.agent.AgentJar;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "classpath",
        description = "Print the class path that a service needs.%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  javac -cp \"$(ringmark classpath --compiler)\" App.java",
            "  ringmark record -- java -cp \"$(ringmark classpath):.\" App"
        })
public final class ClasspathCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(names = "--compiler", description = "Add the javac plug-in, which checks markers and lists events.")
    boolean compiler;

    @Option(
            names = "--with",
            paramLabel = "NAME",
            split = ",",
            description = "Add an integration: logback, log4j, jul or opentelemetry. The service supplies the library.")
    List<String> integrations = new ArrayList<>();

    @Option(names = "--agent", description = "Print the agent's jar instead, for -javaagent.")
    boolean agent;

    public ClasspathCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try {
            String classPath = agent ? agentJar() : classPath();
            terminal.out().write((classPath + "\n").getBytes(StandardCharsets.UTF_8));
            return ExitStatus.DONE;
        } catch (IllegalArgumentException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.WRONG_USAGE;
        } catch (IOException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
    }

    private String agentJar() throws IOException {
        if (compiler || !integrations.isEmpty()) {
            throw new IllegalArgumentException("--agent prints one jar, so it goes with no other option");
        }
        return AgentJar.locate().toString();
    }

    private String classPath() throws IOException {
        StringJoiner classPath = new StringJoiner(File.pathSeparator)
                .add(compiler ? Installation.compilerClassPath() : Installation.serviceClassPath());
        for (String name : integrations) {
            classPath.add(Installation.integrationJar(name).toString());
        }
        return classPath.toString();
    }
}
