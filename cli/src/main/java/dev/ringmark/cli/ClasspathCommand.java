package dev.ringmark.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
final class ClasspathCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(names = "--compiler", description = "Add the javac plug-in, which checks markers and lists events.")
    boolean compiler;

    ClasspathCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try {
            String classPath = compiler ? Installation.compilerClassPath() : Installation.serviceClassPath();
            terminal.out().write((classPath + "\n").getBytes(StandardCharsets.UTF_8));
            return ExitStatus.DONE;
        } catch (IOException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
    }
}
