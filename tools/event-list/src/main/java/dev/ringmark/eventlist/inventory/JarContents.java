package dev.ringmark.eventlist.inventory;

import dev.ringmark.eventlist.ClassList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The lists and classes of one jar or directory, and which belongs to which. */
final class JarContents {
    private static final String CLASS = ".class";
    private static final int MAX_CLASS_BYTES = 16 << 20;
    private static final Set<String> API = Set.of("dev/ringmark/Marker", "dev/ringmark/Tracepoint");

    /** Entries of a constant pool: the name of {@code define}, and the end of each of its descriptors. */
    private static final String DEFINE = "\1\0\6define";

    private static final String DESCRIPTOR = "[Ldev/ringmark/Attribute;)Ldev/ringmark/";

    private final List<ClassList> lists = new ArrayList<>();
    private final List<String> classes = new ArrayList<>();
    private final SortedSet<String> definingClasses = new TreeSet<>();

    static boolean isClass(String path) {
        return path.endsWith(CLASS);
    }

    void addList(ClassList list) {
        lists.add(list);
    }

    void addClass(String path, InputStream in) throws IOException {
        String name = path.substring(0, path.length() - CLASS.length());
        classes.add(name);
        String bytes = new String(in.readNBytes(MAX_CLASS_BYTES), StandardCharsets.ISO_8859_1);
        if (bytes.contains(DESCRIPTOR) && bytes.contains(DEFINE) && API.stream().noneMatch(name::endsWith)) {
            definingClasses.add(name);
        }
    }

    /**
     * The lists whose class is here. It may be under a prefix, or have been moved to another package by a tool that
     * merges jars; then it has the same simple name, and no list under its new name.
     */
    List<ClassList> currentLists() {
        Set<String> listed = new HashSet<>();
        lists.forEach(list -> listed.add(pathOf(list)));
        Set<String> present = new HashSet<>();
        Set<String> unclaimed = new HashSet<>();
        for (String name : classes) {
            String tail = name;
            while (!listed.contains(tail) && tail.contains("/")) {
                tail = tail.substring(tail.indexOf('/') + 1);
            }
            (listed.contains(tail) ? present : unclaimed).add(tail);
        }
        return lists.stream()
                .filter(list -> present.contains(pathOf(list)) || unclaimed.contains(simpleName(pathOf(list))))
                .sorted(Comparator.comparing(ClassList::className))
                .toList();
    }

    int listCount() {
        return lists.size();
    }

    /** The classes that call {@code define} and have no list. */
    List<String> unlistedClasses() {
        Set<String> listed = new HashSet<>();
        lists.forEach(list -> listed.add(outermost(pathOf(list))));
        return definingClasses.stream()
                .filter(name -> !listed.contains(outermost(name)))
                .toList();
    }

    private static String pathOf(ClassList list) {
        return list.className().replace('.', '/');
    }

    private static String simpleName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String outermost(String path) {
        String name = simpleName(path);
        int nested = name.indexOf('$', 1);
        return nested < 0 ? name : name.substring(0, nested);
    }
}
