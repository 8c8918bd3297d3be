package dev.ringmark.cli.read;

import dev.ringmark.analysis.dataset.Dataset;
import dev.ringmark.analysis.dataset.ExportPlan;
import dev.ringmark.analysis.sql.Database;
import dev.ringmark.analysis.sql.ParquetTables;
import dev.ringmark.analysis.sql.SqlFailure;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.Progress;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FoundTrace;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code export --format parquet}, which reads only what the dataset lacks, a batch at a time. */
final class DatasetExport {
    private final Terminal terminal;
    private final TraceOptions options;
    private final Path path;
    private final long memoryBytes;
    private int added;
    private boolean failed;

    DatasetExport(Terminal terminal, TraceOptions options, Path path, long memoryBytes) {
        this.terminal = terminal;
        this.options = options;
        this.path = path;
        this.memoryBytes = memoryBytes;
    }

    /** Returns the exit status. */
    int run(boolean anew) {
        DamageReport damage = new DamageReport(terminal::report);
        List<FoundTrace> found;
        try {
            // Validates the options before anything is deleted.
            TraceSelection unused = new TraceSelection(options);
            found = FoundTrace.search(options.directories, damage);
        } catch (IllegalArgumentException e) {
            return TraceReading.wrongUsage(e, terminal);
        } catch (TraceException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        }
        try (Dataset dataset = Dataset.open(path)) {
            if (anew) {
                dataset.clear();
            }
            ExportPlan plan =
                    dataset.plan(found, options.describeSelection(), options.from != null || options.to != null);
            plan.notes().forEach(terminal::report);
            int status = follow(plan, dataset);
            return status != ExitStatus.DONE ? status : plan.notes().isEmpty() ? damage.finish() : ExitStatus.PARTIAL;
        } catch (IOException e) {
            return fail(e);
        }
    }

    /** If a batch cannot be read, the others are still added, and the next run tries it again. */
    private int follow(ExportPlan plan, Dataset dataset) {
        boolean whole = plan.batches().size() == 1 && plan.unchanged() == 0;
        int worst = ExitStatus.DONE;
        for (ExportPlan.Batch batch : plan.batches()) {
            int status = TraceReading.run(
                    options, batch.directories(), whole, terminal, cursor -> add(batch, cursor, dataset));
            if (failed || status == ExitStatus.WRONG_USAGE || (whole && status == ExitStatus.FAILED)) {
                return failed ? ExitStatus.FAILED : status;
            }
            worst = status == ExitStatus.DONE ? worst : ExitStatus.PARTIAL;
        }
        terminal.report("wrote " + added + (added == 1 ? " chunk to " : " chunks to ") + path
                + (plan.unchanged() == 0 ? "" : ", which had " + plan.unchanged() + " already"));
        return worst;
    }

    private void add(ExportPlan.Batch batch, EventCursor cursor, Dataset dataset) {
        try (Database database = Database.open(memoryBytes)) {
            String coverage = dataset.excludeExported(batch, cursor);
            ParquetTables tables = ParquetTables.load(database, cursor, dataset.columnNames());
            Progress progress = Progress.start(terminal, "writing", tables::progress);
            try (progress) {
                dataset.add(batch, coverage, tables::writeTo);
            }
            added += batch.directories().size();
            tables.notes().forEach(terminal::report);
        } catch (SqlFailure e) {
            failed = true;
            SqlCommand.report(e, terminal);
        } catch (IOException e) {
            fail(e);
        }
    }

    private int fail(IOException cause) {
        failed = true;
        terminal.report("cannot write " + path + ": " + PrivateFiles.describe(cause));
        return ExitStatus.FAILED;
    }
}
