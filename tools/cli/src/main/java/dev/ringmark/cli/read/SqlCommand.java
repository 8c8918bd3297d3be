package dev.ringmark.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.sql.Database;
import dev.ringmark.analysis.sql.Query;
import dev.ringmark.analysis.sql.ResultFormat;
import dev.ringmark.analysis.sql.SqlFailure;
import dev.ringmark.analysis.sql.TableList;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.NameConverter;
import dev.ringmark.cli.terminal.Progress;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "sql",
        preprocessor = SqlCommand.LeadingComments.class,
        customSynopsis = {"ringmark sql [OPTIONS] DIR... QUERY", "   or: ringmark sql [OPTIONS] DIR... --tables"},
        description = {
            "Query traces with SQL.",
            "",
            "Each event has a table with its name and a typed column for each field. The tables events, spans and"
                    + " losses hold all of their kind. The dialect is DuckDB's. A QUERY of - is read from stdin.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark sql traces --tables",
            "  ringmark sql traces 'SELECT name, count(*) FROM events GROUP BY name'",
            "  ringmark sql traces 'SELECT sum(qty) FROM \"shop:order\"'",
            "  ringmark sql traces 'FROM spans ORDER BY duration_ns DESC LIMIT 5'",
            "  ringmark sql traces --format csv - < report.sql > report.csv"
        })
public final class SqlCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final CommandLine line;
    private boolean failed;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(
            names = "--format",
            paramLabel = "text|json|csv",
            converter = FormatConverter.class,
            description = "The form of the output; text by default.")
    ResultFormat format = ResultFormat.TEXT;

    @Option(names = "--tables", description = "List the tables and their columns, in place of a query.")
    boolean tables;

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    private SqlCommand(Terminal terminal) {
        this.terminal = terminal;
        line = new CommandLine(this).registerConverter(Path.class, SqlCommand::asPath);
    }

    public static CommandLine commandLine(Terminal terminal) {
        return new SqlCommand(terminal).line;
    }

    @Override
    public Integer call() {
        if (tables) {
            return TraceReading.run(
                    options, terminal, cursor -> TableList.print(cursor.definitions(), format, terminal.out()));
        }
        String given = takeQuery();
        String sql;
        try {
            sql = given.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : given;
        } catch (IOException e) {
            terminal.report("cannot read the query from stdin: " + e.getMessage());
            return ExitStatus.FAILED;
        }
        int status = TraceReading.run(options, terminal, cursor -> run(sql, cursor));
        return failed ? ExitStatus.FAILED : status;
    }

    /** DuckDB points to a mistake on the lines after its message. */
    static void report(SqlFailure failure, Terminal terminal) {
        List<String> lines = String.valueOf(failure.getMessage()).lines().toList();
        terminal.report(lines.isEmpty() ? "DuckDB failed" : lines.get(0));
        lines.stream().skip(1).map(Escapes::forTerminal).forEach(terminal.progressLine()::printAbove);
    }

    /** The query is the last or the first argument. It is taken as typed, since a Path drops doubled slashes. */
    private String takeQuery() {
        List<String> words = line.getCommandSpec().positionalParameters().get(0).originalStringValues();
        int at = isDirectory(words.get(words.size() - 1)) ? 0 : words.size() - 1;
        if (isDirectory(words.get(at)) || words.get(at).isBlank()) {
            throw new ParameterException(line, "the query is missing: put it after the directories, or give --tables");
        }
        if (words.size() == 1) {
            throw new ParameterException(line, "name a directory of traces, and then the query in quotes");
        }
        for (String word : words) {
            if (word.matches("(?i)select|from") && !isDirectory(word)) {
                throw new ParameterException(line, "put the query in quotes, so that it is one argument");
            }
        }
        options.directories.remove(at);
        return words.get(at);
    }

    /** The query is parsed among the directories, and on Windows no path has a star or a quotation mark. */
    private static Path asPath(String word) {
        try {
            return Path.of(word);
        } catch (InvalidPathException noDirectory) {
            return Path.of(word.replaceAll("\\W", "_"));
        }
    }

    private static boolean isDirectory(String word) {
        return new File(word).isDirectory();
    }

    private void run(String sql, EventCursor cursor) throws IOException {
        try (Database database = Database.open(memory.bytes)) {
            Query query = Query.prepare(database, sql, cursor);
            query.load(cursor).forEach(terminal::report);
            Progress progress = Progress.start(terminal, "querying", database::progress);
            try (progress) {
                query.run(format, terminal.out());
            }
        } catch (SqlFailure e) {
            failed = true;
            report(e, terminal);
        }
    }

    static final class FormatConverter extends NameConverter<ResultFormat> {
        FormatConverter() {
            super(ResultFormat.values());
        }
    }

    /** Keeps a query that starts with a comment from being taken for an option. */
    static final class LeadingComments implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> words, CommandSpec command, @Nullable ArgSpec argument, Map<String, Object> info) {
            words.replaceAll(word -> word.matches("(?s)--[^=\n]*\n.*|--\\s.*") ? " " + word : word);
            return false;
        }
    }
}
