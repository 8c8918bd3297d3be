package dev.ringmark.cli.read;

import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.filter.NearestNames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The fields that tell operations apart. */
final class ByOption {
    @Option(
            names = "--by",
            paramLabel = "FIELD",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            description =
                    "Compare a span only with those that have the same values in these fields. Default: the fields that its definition names as its operation.")
    List<String> fields = new ArrayList<>();

    /** Null if some span has each field. */
    @Nullable
    String mistakeFor(List<EventDefinition> definitions) {
        for (String field : fields) {
            if (definitions.stream().noneMatch(definition -> Operations.has(definition, field))) {
                List<String> known = definitions.stream()
                        .filter(definition -> definition.spanPart() != null)
                        .flatMap(definition -> definition.fields().stream())
                        .map(EventDefinition.Field::name)
                        .distinct()
                        .toList();
                return "--by: no span has a single value named \"" + field + "\"" + NearestNames.suggest(field, known);
            }
        }
        return null;
    }
}
