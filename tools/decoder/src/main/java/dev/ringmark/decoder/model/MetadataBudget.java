package dev.ringmark.decoder.model;

/** Bounds the memory and time that one metadata file can ask for, so that it is refused before the heap runs out. */
public final class MetadataBudget {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final long HIGHEST_BYTES = 128 << 20;
    private static final long HIGHEST_DECLARATIONS = 2_000_000;
    private static final int HEAP_BYTES_PER_DECLARATION = 1024;
    private static final long MAX_STEPS = 50_000_000;
    private static final String MORE_HEAP = "; a larger heap (-Xmx) raises the limit";

    private final long maxDeclarations = Math.min(HIGHEST_DECLARATIONS, HEAP_BYTES / HEAP_BYTES_PER_DECLARATION);
    private long declarations;
    private long steps;

    public static void checkSize(long bytes) {
        long limit = Math.min(HIGHEST_BYTES, HEAP_BYTES / 8);
        if (bytes > limit) {
            throw new MetadataException("it is larger than the limit of " + (limit >> 20) + " MiB"
                    + (bytes <= HIGHEST_BYTES ? MORE_HEAP : ""));
        }
    }

    /** Counts events, fields, labels and the like. Named types can double them at each level of a small file. */
    public void declare(long count) {
        declarations += count;
        if (declarations > maxDeclarations) {
            throw new MetadataException("it declares more events, fields and labels than the limit of "
                    + maxDeclarations + (maxDeclarations < HIGHEST_DECLARATIONS ? MORE_HEAP : ""));
        }
    }

    /** Checks the JSON values of one CTF 2 fragment, which are in memory together. A label takes four. */
    public void checkFragment(long values) {
        if (values > 2 * maxDeclarations) {
            throw new MetadataException("it has more JSON values than the limit of " + 2 * maxDeclarations
                    + (maxDeclarations < HIGHEST_DECLARATIONS ? MORE_HEAP : ""));
        }
    }

    /** Counts the steps of searches, which would otherwise grow with the square of the declarations. */
    public void search(long count) {
        steps += count;
        if (steps > MAX_STEPS) {
            throw new MetadataException(
                    "finding its lengths and tags takes more than the limit of " + MAX_STEPS + " steps");
        }
    }
}
