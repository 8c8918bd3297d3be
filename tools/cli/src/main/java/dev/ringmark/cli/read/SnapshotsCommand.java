package dev.ringmark.cli.read;

import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.FormatOption;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.OutputFormat;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.FoundSnapshot;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshots",
        description = {
            "List a flight recorder's snapshots, and what triggered each.",
            "",
            "The oldest comes first. 'ringmark explain' on one that a span triggered starts with that span.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {"  ringmark snapshots traces", "  ringmark snapshots traces --format json | jq -r '.[].path'"})
public final class SnapshotsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "DIR", arity = "1..*", description = "A snapshot, or a directory to search for them.")
    List<Path> directories = new ArrayList<>();

    @Mixin
    FormatOption output = new FormatOption();

    @Mixin
    HelpOption help = new HelpOption();

    public SnapshotsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        DamageReport damage = new DamageReport(terminal::report);
        try {
            List<ListedSnapshot> snapshots = list(damage);
            if (output.format == OutputFormat.JSON) {
                SnapshotsJson.write(snapshots, terminal.out());
            } else if (!snapshots.isEmpty()) {
                terminal.out().write(SnapshotsText.of(snapshots).getBytes(StandardCharsets.UTF_8));
            }
            if (snapshots.isEmpty()) {
                terminal.report("no snapshot is there; only a recording with --when-full overwrite takes any");
            }
        } catch (TraceException e) {
            terminal.report(String.valueOf(e.getMessage()));
            return ExitStatus.FAILED;
        } catch (IOException e) {
            return TraceReading.statusAfter(e, terminal);
        }
        return damage.finish();
    }

    private List<ListedSnapshot> list(DamageReport damage) throws TraceException {
        List<ListedSnapshot> snapshots = new ArrayList<>();
        for (FoundSnapshot found : FoundSnapshot.search(directories, damage)) {
            try {
                snapshots.add(ListedSnapshot.read(found, damage));
            } catch (TraceException e) {
                // Unless retention has just deleted it, which it does to the metadata first.
                if (Files.exists(found.directory().resolve(TraceMetadata.FILE_NAME))) {
                    damage.accept(new Damage(found.directory(), Damage.WHOLE_FILE, String.valueOf(e.getMessage())));
                }
            }
        }
        snapshots.sort(Comparator.comparingLong(snapshot -> snapshot.timeNs().orElse(Long.MAX_VALUE)));
        return snapshots;
    }
}
