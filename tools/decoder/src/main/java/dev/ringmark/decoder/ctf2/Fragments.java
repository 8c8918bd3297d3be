package dev.ringmark.decoder.ctf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.ringmark.decoder.files.MetadataText;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits CTF 2 metadata into its fragments, and parses the JSON of one at a time. */
final class Fragments {
    static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(1 << 20).build())
            .build();

    /** A value that the decoder has no use for: null, a boolean or a fraction. */
    record Literal(String text) {}

    static final Literal NULL = new Literal("null");

    private final byte[] text;
    private final MetadataBudget budget;
    private int start;
    private int end;
    private int number;
    private long values;
    private boolean cutOff;

    Fragments(byte[] text, MetadataBudget budget) {
        this.text = text;
        this.budget = budget;
    }

    /** Null at the end, and in place of a last fragment that is cut off. */
    @Nullable
    JsonObject next() {
        while (end < text.length) {
            start = end + 1;
            end = start;
            while (end < text.length && text[end] != MetadataText.RECORD_SEPARATOR) {
                end++;
            }
            String json = new String(text, start, end - start, UTF_8);
            if (!json.isBlank()) {
                number++;
                return parse(json);
            }
        }
        return null;
    }

    boolean isCutOff() {
        return cutOff;
    }

    /** Says where the latest fragment is. */
    String place() {
        int line = 1;
        for (int i = 0; i < start; i++) {
            line += text[i] == '\n' ? 1 : 0;
        }
        return "fragment " + number + ", from line " + line;
    }

    private @Nullable JsonObject parse(String json) {
        values = 0;
        try (JsonParser parser = JSON.createParser(json)) {
            try {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    throw new MetadataException("it is not a JSON object");
                }
                JsonObject fragment = object(parser);
                if (!json.substring((int) parser.currentLocation().getCharOffset())
                        .isBlank()) {
                    throw new MetadataException("more text follows its JSON object, with no record separator");
                }
                return fragment;
            } catch (StreamConstraintsException e) {
                throw new MetadataException("it has a string, a number or a depth of JSON that is past the limit");
            } catch (JsonProcessingException e) {
                cutOff = end == text.length && parser.currentLocation().getCharOffset() >= json.length();
                if (cutOff) {
                    return null;
                }
                throw new MetadataException("it is not valid JSON: " + e.getOriginalMessage());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonObject object(JsonParser parser) throws IOException {
        Map<String, Object> properties = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            if (properties.put(name, value(parser)) != null) {
                throw new MetadataException("an object repeats the property \"" + name + "\"");
            }
        }
        return new JsonObject(properties);
    }

    private List<Object> array(JsonParser parser) throws IOException {
        List<Object> items = new ArrayList<>(2);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(parser));
        }
        return items;
    }

    private Object value(JsonParser parser) throws IOException {
        budget.checkFragment(++values);
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT -> parser.getBigIntegerValue();
            default -> new Literal(parser.getText());
        };
    }
}
