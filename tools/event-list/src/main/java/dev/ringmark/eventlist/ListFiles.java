package dev.ringmark.eventlist;

/** Where event lists are kept, relative to the root of a class directory or jar. */
public final class ListFiles {
    public static final String DIRECTORY = "META-INF/ringmark/";
    public static final String SUFFIX = ".events";

    private ListFiles() {}

    public static String listOf(String className) {
        return DIRECTORY + className + SUFFIX;
    }

    public static String classFileOf(String className) {
        return className.replace('.', '/') + ".class";
    }

    /** Also under a prefix such as {@code WEB-INF/classes/}. */
    public static boolean isList(String path) {
        return path.endsWith(SUFFIX) && ("/" + path.substring(0, path.lastIndexOf('/') + 1)).endsWith("/" + DIRECTORY);
    }
}
