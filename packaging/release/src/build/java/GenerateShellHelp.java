import dev.ringmark.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Writes the shell completion and the manual pages from the commands' own help. Arguments: a directory and the version. */
public final class GenerateShellHelp {
    private final StringBuilder page = new StringBuilder();

    public static void main(String[] args) throws IOException {
        CommandLine ringmark = Main.allCommands();
        Path completions = Files.createDirectories(Path.of(args[0], "bash-completion/completions"));
        Files.writeString(completions.resolve("ringmark"), AutoComplete.bash("ringmark", ringmark));
        Path pages = Files.createDirectories(Path.of(args[0], "man/man1"));
        new GenerateShellHelp().write(ringmark, args[1], pages);
        for (CommandLine command : ringmark.getSubcommands().values()) {
            new GenerateShellHelp().write(command, args[1], pages);
        }
    }

    private void write(CommandLine command, String version, Path directory) throws IOException {
        CommandSpec spec = command.getCommandSpec();
        String name = spec.qualifiedName("-");
        page.append(".TH " + name.toUpperCase(Locale.ROOT) + " 1 \"\" \"Ringmark " + version + "\"\n");
        page.append(".SH NAME\n" + name + " \\- " + escaped(summaryOf(spec)) + "\n");
        verbatim(
                "SYNOPSIS",
                command.getHelp().synopsis(0).lines().map(String::strip).toList());
        page.append(".SH DESCRIPTION\n");
        for (String paragraph : spec.usageMessage().description()) {
            page.append(paragraph.isBlank() ? "" : ".PP\n" + escaped(paragraph.formatted()) + "\n");
        }
        page.append(".SH OPTIONS\n");
        for (PositionalParamSpec parameter : spec.positionalParameters()) {
            item(parameter.paramLabel(), String.join(" ", parameter.description()));
        }
        for (OptionSpec option : spec.options()) {
            if (!option.hidden()) {
                String value = option.arity().max() == 0 ? "" : " " + option.paramLabel();
                item(String.join(", ", option.names()) + value, String.join(" ", option.description()));
            }
        }
        if (!spec.subcommands().isEmpty()) {
            page.append(".SH COMMANDS\n");
            spec.subcommands()
                    .values()
                    .forEach(each ->
                            item(each.getCommandSpec().qualifiedName("-") + "(1)", summaryOf(each.getCommandSpec())));
        }
        verbatim(
                "EXAMPLES",
                List.of(spec.usageMessage().footer()).stream()
                        .map(line -> line.formatted())
                        .toList());
        Files.writeString(directory.resolve(name + ".1"), page);
    }

    private static String summaryOf(CommandSpec spec) {
        String[] header = spec.usageMessage().header();
        return (header.length > 0 ? header : spec.usageMessage().description())[0].formatted();
    }

    private void item(String term, String meaning) {
        page.append(".TP\n\\fB" + escaped(term) + "\\fR\n" + escaped(meaning) + "\n");
    }

    private void verbatim(String heading, List<String> lines) {
        page.append(".SH " + heading + "\n.nf\n");
        lines.forEach(line -> page.append(escaped(line)).append('\n'));
        page.append(".fi\n");
    }

    /** So that no text is taken for a request, and what is copied from a page works in a shell. */
    private static String escaped(String text) {
        return "\\&"
                + text.strip()
                        .replace("\\", "\\e")
                        .replace("-", "\\-")
                        .replace("'", "\\(aq")
                        .replace("\n", " ");
    }
}
