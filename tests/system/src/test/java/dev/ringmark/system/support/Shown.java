package dev.ringmark.system.support;

import java.util.List;

/** A value as babeltrace2 showed it, without the lengths of text and the tags of variants. */
sealed interface Shown {
    record Field(String name, Shown value) {}

    /** A number, or an enumeration's label. */
    record Word(String word) implements Shown {}

    /** Without quotes and escapes, and with its stored length. */
    record Text(String text, int bytes) implements Shown {}

    record Variant(String option, Shown value) implements Shown {}

    record Items(List<Shown> items) implements Shown {}

    record Structure(List<Field> fields) implements Shown {
        String word(int index) {
            return ((Word) fields.get(index).value()).word();
        }
    }
}
