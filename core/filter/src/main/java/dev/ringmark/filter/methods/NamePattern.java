package dev.ringmark.filter.methods;

import dev.ringmark.filter.Glob;

/**
 * A pattern for a class, a method or a parameter's type, or for an annotation that one carries.
 *
 * @param text without the {@code @}
 */
public record NamePattern(String text, boolean isAnnotation, Glob glob) {
    static final NamePattern ANY = ofMethod("*");

    /** Nested classes are written with a dot as often as with a dollar sign. */
    static NamePattern ofType(String text, boolean isAnnotation) {
        return new NamePattern(text, isAnnotation, Glob.of(text.replace('$', '.')));
    }

    static NamePattern ofMethod(String text) {
        return new NamePattern(text, false, Glob.of(text));
    }

    /** By the whole binary name, or else by what follows its package or one of its outer classes. */
    public boolean matchesType(String name) {
        String dotted = name.replace('$', '.');
        if (glob.matches(dotted)) {
            return true;
        }
        for (int before = name.lastIndexOf('.'); before >= 0; before = name.indexOf('$', before + 1)) {
            if (glob.matches(dotted.substring(before + 1))) {
                return true;
            }
        }
        return name.indexOf('.') < 0 && glob.matches(name.substring(name.lastIndexOf('$') + 1));
    }

    /** Whether it starts with a package that this class is in. */
    public boolean namesPackageOf(String name) {
        return !isAnnotation && glob.start().indexOf('.') > 0 && glob.matches(name.replace('$', '.'));
    }

    @Override
    public String toString() {
        return (isAnnotation ? "@" : "") + text;
    }
}
