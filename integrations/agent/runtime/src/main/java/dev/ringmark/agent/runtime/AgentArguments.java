package dev.ringmark.agent.runtime;

import dev.ringmark.filter.NearestNames;
import dev.ringmark.options.OptionKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads {@code output=traces,method=Cart::add{args,return},jvm=gc,sleep=5ms}. */
final class AgentArguments {
    /** Not {@code enabled}, which only whoever deploys the service may set. */
    private static final List<String> OTHER_SETTINGS = List.of("output", "service", "labels", "dir", "native");

    private AgentArguments() {}

    /** A comma begins another setting only where the name of one follows, since values have commas too. */
    static Map<String, String> toProperties(String arguments) {
        Map<String, String> separators = separators();
        Map<String, String> properties = new HashMap<>();
        String property = null;
        int depth = 0;
        for (String piece : arguments.isBlank() ? new String[0] : arguments.split(",", -1)) {
            int equals = piece.indexOf('=');
            String key = equals < 0 || depth > 0 ? "" : normalized(piece.substring(0, equals));
            String separator = separators.get(key);
            if (separator != null) {
                property = "ringmark." + key.replace('-', '.');
                String value = piece.substring(equals + 1);
                properties.merge(
                        property, value, (first, next) -> separator.isEmpty() ? next : first + separator + next);
            } else if (property != null && (key.isEmpty() || takesPairs(property))) {
                properties.merge(property, piece, (first, next) -> next.isBlank() ? first : first + "," + next);
            } else {
                throw new IllegalArgumentException("\"" + piece + "\" after -javaagent is no setting, as"
                        + " output=traces,method=Cart::checkout are"
                        + NearestNames.suggest(key.isEmpty() ? piece : key, separators.keySet()));
            }
            depth += piece.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
        }
        return properties;
    }

    private static boolean takesPairs(String property) {
        return property.matches("ringmark\\.(labels|jvm|threshold|sample|rate\\.limit|filter|trigger)");
    }

    private static String normalized(String key) {
        return key.strip().toLowerCase(Locale.ROOT).replaceAll("[._]", "-").replaceFirst("^(--|ringmark-)", "");
    }

    /** The list separator of each setting; empty for one that is not a list. */
    private static Map<String, String> separators() {
        Map<String, String> separators = new LinkedHashMap<>();
        OTHER_SETTINGS.forEach(setting -> separators.put(setting, ""));
        for (OptionKey key : OptionKey.values()) {
            separators.put(key.label(), key.separator() == null ? "" : key.separator());
        }
        return separators;
    }
}
