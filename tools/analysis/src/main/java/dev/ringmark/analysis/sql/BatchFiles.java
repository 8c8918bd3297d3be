package dev.ringmark.analysis.sql;

import java.nio.file.Path;
import java.util.List;

/**
 * Where one batch of a dataset is written.
 *
 * @param directory gets the new files, laid out as in the dataset
 * @param prefix starts their names
 * @param rewrites gets what is left of each earlier file that gives up rows, at that file's path; an empty file if nothing is
 * @param earlierSpans the files, from {@code root}, that may hold one event of a span whose other is in this batch
 */
public record BatchFiles(Path directory, String prefix, Path rewrites, Path root, List<String> earlierSpans) {
    /** Follows the prefix in the name of a file whose spans lacked an event within their batch. */
    public static final String SPANS = "spans-";
}
