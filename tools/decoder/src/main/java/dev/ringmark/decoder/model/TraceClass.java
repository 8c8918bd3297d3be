package dev.ringmark.decoder.model;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that one trace's metadata declares.
 *
 * @param ctf2 whether names are to be taken as they are, and fields have their meaning by role and not by name
 * @param uuid the one that packets repeat
 * @param uid what the parts of one trace share. In CTF 1.8 it is the uuid.
 * @param environment the {@code env} block, with integers in decimal
 * @param clocks by name
 */
public record TraceClass(
        boolean ctf2,
        boolean bigEndian,
        @Nullable UUID uuid,
        @Nullable String uid,
        Type.Struct packetHeader,
        Map<String, String> environment,
        Map<String, ClockClass> clocks,
        List<StreamClass> streams) {}
