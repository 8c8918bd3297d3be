package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.ctf2.Ctf2Parser;
import dev.ringmark.decoder.files.IoErrors;
import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.tsdl.TsdlParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads metadata files. The chunks of a recording mostly have equal ones, which are then parsed and kept once. */
public final class LayoutCache {

    /** Enough for several services that rotate chunks at once. The latest file is cached whatever its size. */
    private static final int MAX_REMEMBERED_BYTES = 4 << 20;

    private final DefinitionTable catalog;
    private final Map<ByteBuffer, TraceLayout> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
    private long rememberedBytes;
    private long parsedBytes;

    public LayoutCache(DefinitionTable catalog) {
        this.catalog = catalog;
    }

    /** Null if it cannot be read, which is reported, or if it is gone: retention deletes a chunk's metadata first. */
    public @Nullable TraceLayout of(Path metadata, Consumer<Damage> damage) {
        try {
            return read(metadata, damage);
        } catch (NoSuchFileException deleted) {
            return null;
        } catch (IOException e) {
            damage.accept(new Damage(metadata, Damage.WHOLE_FILE, IoErrors.describe(e)));
        } catch (MetadataException e) {
            damage.accept(new Damage(metadata, Damage.WHOLE_FILE, String.valueOf(e.getMessage())));
        }
        return null;
    }

    public long parsedBytes() {
        return parsedBytes;
    }

    private TraceLayout read(Path metadata, Consumer<Damage> damage) throws IOException {
        MetadataBudget.checkSize(Files.size(metadata));
        byte[] source = Files.readAllBytes(metadata);
        TraceLayout layout = leastRecentFirst.get(ByteBuffer.wrap(source));
        if (layout == null) {
            List<String> problems = new ArrayList<>();
            MetadataText text = MetadataText.of(source);
            Consumer<Map<String, String>> check = values -> new Environment(values).checkVersions();
            layout = new TraceLayout(
                    text.isCtf2()
                            ? Ctf2Parser.parse(text, check, problems::add)
                            : TsdlParser.parse(text, check, problems::add),
                    catalog);
            parsedBytes += source.length;
            if (problems.isEmpty()) {
                remember(ByteBuffer.wrap(source), layout);
            } else {
                damage.accept(new Damage(metadata, Damage.WHOLE_FILE, problems.get(0)));
            }
        }
        return layout;
    }

    private void remember(ByteBuffer source, TraceLayout layout) {
        rememberedBytes += source.capacity();
        Iterator<ByteBuffer> oldest = leastRecentFirst.keySet().iterator();
        while (rememberedBytes > MAX_REMEMBERED_BYTES && oldest.hasNext()) {
            rememberedBytes -= oldest.next().capacity();
            oldest.remove();
        }
        leastRecentFirst.put(source, layout);
    }
}
