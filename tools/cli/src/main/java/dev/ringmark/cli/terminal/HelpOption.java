package dev.ringmark.cli.terminal;

import picocli.CommandLine.Option;

/** The option that every command has. It is not inherited, since picocli's {@code help} command brings its own. */
public final class HelpOption {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean requested;
}
