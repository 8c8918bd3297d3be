package dev.ringmark.analysis.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.ringmark.analysis.text.Escapes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rewrites DuckDB's JSON, which may have line breaks, a bare NaN, or terminal control characters. */
final class SafeJson {
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private SafeJson() {}

    /** What cannot be parsed becomes a string. */
    static @Nullable String of(@Nullable String json) throws IOException {
        if (json == null) {
            return null;
        }
        StringBuilder safe = new StringBuilder(json.length());
        try (JsonParser parser = LENIENT.createParser(json)) {
            boolean afterValue = false;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (afterValue && !token.isStructEnd()) {
                    safe.append(',');
                }
                String text = parser.getText();
                boolean quoted = token == JsonToken.FIELD_NAME
                        || token == JsonToken.VALUE_STRING
                        || (token.isNumeric() && !isDigits(text));
                safe.append(quoted ? Escapes.jsonString(text) : text).append(token == JsonToken.FIELD_NAME ? ":" : "");
                afterValue = token.isScalarValue() || token.isStructEnd();
            }
            return safe.toString();
        } catch (JsonProcessingException e) {
            return Escapes.jsonString(json);
        }
    }

    /** False for NaN and the infinities. */
    static boolean isDigits(String number) {
        return Character.isDigit(number.charAt(number.length() - 1));
    }
}
