package dev.ringmark.decoder.ctf2;

import dev.ringmark.decoder.model.MetadataException;
import java.util.Set;

/** Tells metadata that follows a proposal or a release candidate of CTF 2 from metadata that is just wrong. */
final class Drafts {
    /** Properties, types and roles that the final text renamed or dropped, at least in some places. */
    private static final Set<String> WORDS = Set.of(
            "user-attributes",
            "default-clock-class-name",
            "origin-is-unix-epoch",
            "offset",
            "uuid",
            "members",
            "fixed-length-unsigned-enumeration",
            "fixed-length-signed-enumeration",
            "variable-length-unsigned-enumeration",
            "variable-length-signed-enumeration",
            "variable-length-bit-array",
            "trace-class-uuid",
            "packet-total-size",
            "packet-content-size",
            "packet-beginning-default-clock-timestamp");

    private Drafts() {}

    static MetadataException unknown(String kind, String word) {
        String what = "the " + kind + " \"" + word + "\"";
        return WORDS.contains(word)
                ? refusal(what)
                : new MetadataException(what + " is not one that CTF 2 allows here");
    }

    static MetadataException refusal(String what) {
        return new MetadataException(what + " is from a draft of CTF 2; only CTF2-SPEC-2.0 is supported");
    }
}
