package dev.ringmark.agent.auto.jdbc;

import java.util.Set;

/** How a database marks its strings, names and comments, as far as its driver tells. */
enum SqlDialect {
    POSTGRESQL(Feature.DOUBLE_QUOTED_NAMES, Feature.DOLLAR_QUOTES, Feature.NESTED_COMMENTS),
    /** Only its newer versions nest comments. */
    H2(Feature.DOUBLE_QUOTED_NAMES, Feature.DOLLAR_QUOTES, Feature.SLASH_COMMENTS),
    MYSQL(Feature.BACKSLASH_ESCAPES, Feature.HASH_COMMENTS, Feature.FLAT_COMMENTS),
    ORACLE(Feature.DOUBLE_QUOTED_NAMES, Feature.Q_QUOTES, Feature.FLAT_COMMENTS),
    /** A setting decides what double quotes mean, so they count as a string. */
    SQL_SERVER(Feature.BRACKETED_NAMES, Feature.NESTED_COMMENTS),
    /** Its statements are shown only as far as all dialects read them alike. */
    UNKNOWN(Feature.BRACKETED_NAMES, Feature.HASH_COMMENTS, Feature.SLASH_COMMENTS);

    enum Feature {
        /** By default. MySQL can turn them off, and PostgreSQL on. */
        BACKSLASH_ESCAPES,
        DOUBLE_QUOTED_NAMES,
        BRACKETED_NAMES,
        DOLLAR_QUOTES,
        Q_QUOTES,
        NESTED_COMMENTS,
        FLAT_COMMENTS,
        HASH_COMMENTS,
        SLASH_COMMENTS
    }

    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
    private final Set<Feature> features;

    SqlDialect(Feature... features) {
        this.features = Set.of(features);
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }
}
