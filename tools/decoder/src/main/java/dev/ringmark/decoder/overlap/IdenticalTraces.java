package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.files.TraceFinder.TraceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Recognizes a copy of another tracer's trace by its bytes, since a uuid may be compiled into every run of a program. */
public final class IdenticalTraces {
    private final Set<List<Object>> outlines = new HashSet<>();
    private final Map<List<Object>, TraceFiles> undigested = new HashMap<>();
    private final Set<String> digests = new HashSet<>();

    /** Whether an earlier trace is the same. It is read only if one has streams of the same names, sizes and times. */
    public boolean isCopy(TraceFiles trace, List<Long> beginTimesNs) {
        List<Object> outline = new ArrayList<>(beginTimesNs);
        for (int i = 0; i < trace.streams(); i++) {
            outline.add(
                    trace.stream(i).path().getFileName() + "/" + trace.stream(i).bytes());
        }
        if (outlines.add(outline)) {
            undigested.put(outline, trace);
            return false;
        }
        try {
            TraceFiles first = undigested.remove(outline);
            if (first != null) {
                digests.add(digestOf(first));
            }
            return !digests.add(digestOf(trace));
        } catch (IOException reportedInItsTurn) {
            return false;
        }
    }

    private static String digestOf(TraceFiles trace) throws IOException {
        List<Path> files = new ArrayList<>(List.of(trace.metadata()));
        for (int i = 0; i < trace.streams(); i++) {
            files.add(trace.stream(i).path());
        }
        MessageDigest digest = newDigest();
        try (OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            for (Path file : files) {
                try (InputStream in = Files.newInputStream(file)) {
                    in.transferTo(out);
                }
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
