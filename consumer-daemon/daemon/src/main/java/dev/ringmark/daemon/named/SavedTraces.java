package dev.ringmark.daemon.named;

import java.nio.file.Path;
import java.util.List;

/**
 * The result of a rotation or a snapshot of several services.
 *
 * @param traces the chunks or snapshots, each a finished trace; those for a relay are in their spools
 * @param complete false if it failed for some service, which has been reported
 */
public record SavedTraces(List<Path> traces, boolean complete) {}
