package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.model.ClockClass;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.decoder.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns CTF 1.8 metadata into a {@link TraceClass}. */
public final class TsdlParser {
    private final Tokens tokens;
    private final DeclarationParser declarations;
    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, ClockClass> clocks = new HashMap<>();
    private final Map<Long, Block> streams = new LinkedHashMap<>();
    private final Map<Long, Map<Long, EventClass>> eventsByStream = new HashMap<>();

    /** The first words of the blocks that use a type before its declaration. They are parsed last. */
    private final List<Token> deferredBlocks = new ArrayList<>();

    /** The events that name no stream, and come before any. */
    private final List<Block> earlyEvents = new ArrayList<>();

    private @Nullable Block trace;

    private TsdlParser(byte[] source) {
        tokens = new Tokens(source);
        declarations = new DeclarationParser(tokens);
    }

    /**
     * Parses it, or throws {@link MetadataException}.
     *
     * @param environmentCheck sees the {@code env} block as soon as it is read, so that it can refuse a newer format by
     *     its version before some later statement fails to parse
     * @param damage is told if the file is cut off after some events, which can then still be read
     */
    public static TraceClass parse(
            MetadataText metadata, Consumer<Map<String, String>> environmentCheck, Consumer<String> damage) {
        TsdlParser parser = new TsdlParser(metadata.text);
        String problem = metadata.damage;
        try {
            while (!parser.tokens.at(Token.Kind.END)) {
                if (!parser.declarations.skipDeclaration()) {
                    parser.readOrDeferBlock(environmentCheck);
                }
            }
        } catch (MetadataException e) {
            if (!parser.tokens.ranOut()) {
                throw e;
            }
            if (parser.eventsByStream.isEmpty() && parser.earlyEvents.isEmpty()) {
                throw problem == null ? e : new MetadataException(problem);
            }
            problem = Objects.requireNonNullElse(problem, "it is cut off at offset " + metadata.fileBytes);
        }
        for (Token start : parser.deferredBlocks) {
            parser.tokens.seek(start);
            parser.readBlock(environmentCheck);
        }
        TraceClass trace = parser.finish();
        if (problem != null) {
            damage.accept(problem + "; the whole declarations before that are used");
        }
        return trace;
    }

    private void readOrDeferBlock(Consumer<Map<String, String>> environmentCheck) {
        Token start = tokens.peek();
        try {
            readBlock(environmentCheck);
        } catch (TypeNames.UndeclaredException e) {
            declarations.abandonBlock();
            tokens.seek(start);
            tokens.take();
            tokens.skipBraces();
            tokens.expect(";");
            deferredBlocks.add(start);
        }
    }

    private void readBlock(Consumer<Map<String, String>> environmentCheck) {
        int line = tokens.peek().line();
        String keyword = tokens.word();
        switch (keyword) {
            case "trace" -> addTrace(declarations.topBlock(keyword));
            case "clock" -> addClock(declarations.topBlock(keyword));
            case "stream" -> addStream(declarations.topBlock(keyword));
            case "event" -> addEvent(declarations.topBlock(keyword));
            case "callsite" -> declarations.topBlock(keyword);
            case "env" -> {
                environment.putAll(declarations.topBlock(keyword).texts());
                environmentCheck.accept(environment);
            }
            default -> throw new MetadataException(line, "\"" + keyword + "\" does not start a declaration");
        }
        tokens.expect(";");
    }

    private void addTrace(Block block) {
        if (trace != null) {
            throw block.mistake("is the second of its kind");
        }
        if (block.byteOrder() == Type.Endianness.NATIVE) {
            throw block.mistake("needs a byte_order of le or be");
        }
        trace = block;
    }

    private void addClock(Block block) {
        long frequencyHz = block.number("freq", ClockClass.NS_PER_SECOND);
        if (frequencyHz <= 0) {
            throw block.invalid("freq", "positive");
        }
        ClockClass clock = new ClockClass(frequencyHz, block.number("offset_s", 0), block.number("offset", 0));
        ClockClass earlier = clocks.put(block.text("name"), clock);
        if (earlier != null && !earlier.equals(clock)) {
            throw block.mistake("repeats the name " + block.text("name"));
        }
    }

    private void addStream(Block block) {
        long id = block.number("id", 0);
        if (streams.put(id, block) != null) {
            throw block.mistake("repeats the id " + id);
        }
    }

    private void addEvent(Block block) {
        if (streams.size() > 1 || block.has("stream_id")) {
            addEvent(block, block.number("stream_id"));
        } else if (streams.isEmpty()) {
            earlyEvents.add(block);
        } else {
            addEvent(block, defaultStreamId());
        }
    }

    private long defaultStreamId() {
        return streams.size() == 1 ? streams.keySet().iterator().next() : 0;
    }

    private void addEvent(Block block, long streamId) {
        EventClass event = new EventClass(
                block.number("id", 0),
                block.text("name"),
                block.text("model.emf.uri", ""),
                block.isNumber("loglevel") ? block.number("loglevel") : -1,
                block.scope("context"),
                block.scope("fields"));
        if (eventsByStream
                        .computeIfAbsent(streamId, id -> new LinkedHashMap<>())
                        .put(event.id(), event)
                != null) {
            throw block.mistake("repeats the id " + event.id());
        }
    }

    private TraceClass finish() {
        if (trace == null) {
            throw new MetadataException("it has no trace block");
        }
        if (streams.isEmpty()) {
            streams.put(0L, new Block("stream", 0));
        }
        for (Block event : earlyEvents) {
            addEvent(event, defaultStreamId());
        }
        for (long id : eventsByStream.keySet()) {
            if (!streams.containsKey(id)) {
                throw new MetadataException("an event belongs to stream " + id + ", which is not declared");
            }
        }
        List<StreamClass> streamClasses = new ArrayList<>();
        for (Map.Entry<Long, Block> stream : streams.entrySet()) {
            Block block = stream.getValue();
            streamClasses.add(new StreamClass(
                    stream.getKey(),
                    null,
                    block.scope("packet.context"),
                    block.scope("event.header"),
                    block.scope("event.context"),
                    List.copyOf(eventsByStream
                            .getOrDefault(stream.getKey(), Map.of())
                            .values())));
        }
        boolean bigEndian = trace.byteOrder() == Type.Endianness.BIG;
        UUID uuid = uuid(trace);
        return new TraceClass(
                false,
                bigEndian,
                uuid,
                uuid == null ? null : uuid.toString(),
                trace.scope("packet.header"),
                environment,
                clocks,
                streamClasses);
    }

    private static @Nullable UUID uuid(Block trace) {
        try {
            return trace.has("uuid") ? UUID.fromString(trace.text("uuid")) : null;
        } catch (IllegalArgumentException e) {
            throw trace.invalid("uuid", "a UUID");
        }
    }
}
