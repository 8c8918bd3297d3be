package dev.ringmark.daemon.named;

import java.nio.file.Path;
import java.util.List;

/**
 * What a rotation or a snapshot of several services came to.
 *
 * @param traces the chunks or snapshots, each a finished trace; those for a relay are in their spools
 * @param complete false if it failed for some service, which has been reported
 */
public record SavedTraces(List<Path> traces, boolean complete) {}
