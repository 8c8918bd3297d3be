package dev.ringmark.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What follows the name in {@code -Xplugin:"Ringmark output=DIR classpath=PATH"}.
 *
 * @param mistakes the words that are no option
 */
record PluginOptions(@Nullable String output, @Nullable String classPath, List<String> mistakes) {
    static PluginOptions parse(String... words) {
        Map<String, String> values = new HashMap<>();
        List<String> mistakes = new ArrayList<>();
        String key = null;
        for (String word : words) {
            if (word.startsWith("output=") || word.startsWith("classpath=")) {
                key = word.substring(0, word.indexOf('='));
                values.put(key, word.substring(key.length() + 1));
            } else if (key != null) {
                // javac splits at spaces, also inside a path.
                values.merge(key, " " + word, String::concat);
            } else {
                mistakes.add(word);
            }
        }
        return new PluginOptions(values.get("output"), values.get("classpath"), mistakes);
    }
}
