package dev.ringmark.filter.methods;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses method selectors, in the notations of method references, Javadoc and stack traces. */
final class SelectorParser {
    private static final int MAX_CHARS = 16_384;
    private static final int MAX_VALUES = 64;

    private static final Pattern PARTS = Pattern.compile("([^(){}]*)(?:\\(([^(){}]*)\\))?\\s*(?:\\{([^{}]*)\\})?");
    private static final Pattern TYPE = Pattern.compile("[\\p{L}\\p{N}_$*][\\p{L}\\p{N}_$*.]*(?<!\\.)");
    private static final Pattern METHOD = Pattern.compile("[\\p{L}\\p{N}_$*-]+");

    /** In {@code Cart.add}, only Java's naming conventions tell the method from the class. */
    private static final Pattern DOTTED_METHOD = Pattern.compile("((?:.*\\.)?\\p{Lu}[^.]*)\\.(\\p{Ll}[^.]*|<init>)");

    private static final Pattern PACKAGE = Pattern.compile("[^\\p{Lu}*]*\\.[^\\p{Lu}*]*");

    private SelectorParser() {}

    static List<MethodSelector> parseAll(String list) {
        if (list.length() > MAX_CHARS) {
            throw new IllegalArgumentException("the selectors have more than " + MAX_CHARS + " characters");
        }
        List<MethodSelector> selectors = new ArrayList<>();
        for (String text : split(list)) {
            try {
                selectors.addAll(parse(text));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("in \"" + text + "\", " + e.getMessage(), e);
            }
        }
        if (selectors.isEmpty()) {
            throw new IllegalArgumentException(
                    "\"" + list + "\" holds no selector; write one like com.shop.Cart::checkout");
        }
        return selectors;
    }

    private static List<MethodSelector> parse(String text) {
        boolean excludes = text.startsWith("!");
        Matcher parts = PARTS.matcher(text.substring(excludes ? 1 : 0));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "the brackets are wrong; write it like Cart::add(String, int){args, return}");
        }
        List<NamePattern> parameters = parameters(parts.group(2));
        List<ValuePath> values = values(parts.group(3));
        if (excludes && !values.isEmpty()) {
            throw new IllegalArgumentException("an exclusion cannot have values");
        }
        List<String> names = names(parts.group(1).strip().replace('/', '.'));
        NamePattern type = type(names.get(0));
        List<MethodSelector> selectors = new ArrayList<>();
        NamePattern method = names.size() == 1 ? NamePattern.ANY : method(names.get(1));
        selectors.add(new MethodSelector(text, excludes, type, method, parameters, values));
        if (names.size() == 1 && type.isAnnotation()) {
            selectors.add(new MethodSelector(text, excludes, NamePattern.ANY, type, parameters, values));
        } else if (names.size() == 1 && isPackage(type)) {
            selectors.add(new MethodSelector(text, excludes, type(type.text() + ".*"), method, parameters, values));
        }
        return selectors;
    }

    static boolean isPackage(NamePattern type) {
        return PACKAGE.matcher(type.text()).matches();
    }

    /** The class, and the method if there is one. */
    private static List<String> names(String text) {
        List<String> names = List.of(text.split("\\s*(::?|#)\\s*", -1));
        Matcher dotted = DOTTED_METHOD.matcher(text);
        if (names.size() > 2) {
            throw new IllegalArgumentException("there is more than one ::");
        } else if (names.size() == 1 && !text.startsWith("@") && dotted.matches()) {
            return List.of(dotted.group(1), dotted.group(2));
        }
        return names;
    }

    private static NamePattern type(String text) {
        boolean isAnnotation = text.startsWith("@");
        String name = text.substring(isAnnotation ? 1 : 0);
        if (!TYPE.matcher(name).matches() || name.contains("..")) {
            throw new IllegalArgumentException(
                    (name.isEmpty() ? "the class is missing" : "\"" + name + "\" is not a class")
                            + "; write one like com.shop.Cart, Cart, com.shop.* or *");
        }
        return NamePattern.ofType(name, isAnnotation);
    }

    private static NamePattern method(String text) {
        String name = text.equals("<init>") ? MethodSelector.CONSTRUCTOR : text;
        if (name.startsWith("@")) {
            return type(name);
        } else if (!METHOD.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    (name.isEmpty() ? "the method is missing" : "\"" + name + "\" is not a method")
                            + "; write one like checkout, get*, * or new");
        }
        return NamePattern.ofMethod(name);
    }

    /** A declaration may be pasted as it is, with type arguments and the parameters' names. */
    private static @Nullable List<NamePattern> parameters(@Nullable String list) {
        if (list == null) {
            return null;
        }
        List<NamePattern> types = new ArrayList<>();
        List<String> items = split(list);
        for (String item : items) {
            boolean isLast = types.size() == items.size() - 1;
            String type = item.replaceAll("^final\\s+|<.*>|\\s+(?=\\[|\\.\\.\\.)", "")
                    .replace("...", "[] ")
                    .split("\\s+", 2)[0];
            if (isLast && item.matches("\\.{2,3}")) {
                type = MethodSelector.ANY_MORE;
            } else if (!TYPE.matcher(type.replace("[]", "")).matches()) {
                throw new IllegalArgumentException("\"" + item + "\" is not a parameter's type");
            }
            types.add(NamePattern.ofType(type, false));
        }
        return types;
    }

    private static List<ValuePath> values(@Nullable String list) {
        List<String> items = list == null ? List.of() : split(list);
        if (items.size() > MAX_VALUES) {
            throw new IllegalArgumentException("there are more than " + MAX_VALUES + " values");
        }
        return items.stream().map(ValuePath::parse).toList();
    }

    /** Splits at the separators that are outside all brackets. */
    private static List<String> split(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            depth += "({<".indexOf(c) >= 0 ? 1 : ")}>".indexOf(c) >= 0 ? -1 : 0;
            if (depth <= 0 && (c == ',' || c == ';' || c == '\n')) {
                items.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        items.add(list.substring(start).strip());
        items.removeIf(String::isEmpty);
        return items;
    }
}
