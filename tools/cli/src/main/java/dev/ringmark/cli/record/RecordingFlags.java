package dev.ringmark.cli.record;

import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a recording asks of a service. */
public final class RecordingFlags {
    static final String MIN_FREE_HELP =
            "Leave this much of the disk free, as a size or a percentage. Default: 5%%, or 1g if that is less.";

    @Option(
            names = {"-e", "--events"},
            paramLabel = "PATTERN",
            description = "Record only events whose name matches. * stands for any text, a leading ! excludes, and"
                    + " commas separate patterns. Default: all but debug events.")
    public List<String> events = new ArrayList<>();

    @Option(
            names = {"-x", "--exclude"},
            paramLabel = "PATTERN",
            description = "Leave out events whose name matches.")
    List<String> exclusions = new ArrayList<>();

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "The minimum level: debug, info, warn or error. Default: debug with -e, otherwise info.")
    @Nullable
    String level;

    @Option(
            names = "--filter",
            paramLabel = "CONDITION",
            description = "Record only events that match, as in 'qty > 100 && symbol == \"AB*\"'.")
    @Nullable
    String filter;

    @Option(
            names = "--threshold",
            paramLabel = "[PATTERN=]TIME",
            description = "Write only spans that last at least this long, each as one event; off for begin and end"
                    + " events. The last that matches wins.")
    List<String> thresholds = new ArrayList<>();

    @Option(
            names = "--sample",
            paramLabel = "[PATTERN=]SHARE",
            description = "Keep this share of the events: 1/100, 1%% or 0.01. The rest are counted as skipped.")
    List<String> shares = new ArrayList<>();

    @Option(
            names = "--rate-limit",
            paramLabel = "[PATTERN=]RATE",
            description = "Keep at most this many, as in 1000/s or 5/100ms. The rest are counted as skipped.")
    List<String> limits = new ArrayList<>();

    @Option(
            names = "--context",
            paramLabel = "KIND",
            description = "trace-id stores the request's id with each event. Default: none.")
    @Nullable
    String context;

    @Option(names = "--stack", paramLabel = "PATTERN", description = "Store a stack trace with matching events.")
    List<String> stacks = new ArrayList<>();

    @Option(
            names = "--omit",
            paramLabel = "[PATTERN=]FIELD",
            description = "Leave out matching fields, so that they never reach a ring.")
    List<String> omissions = new ArrayList<>();

    @Option(
            names = {"-m", "--method"},
            paramLabel = "SELECTOR",
            description = "Record each call of matching methods as a span, in any JVM: 'com.shop.Cart::checkout',"
                    + " 'com.shop.*' or '@Transactional'. Values go in braces, as in 'Cart::add{args,return}'.")
    List<String> methods = new ArrayList<>();

    @Option(
            names = "--max-methods",
            paramLabel = "COUNT",
            description = "How many methods --method may match in a JVM. Default: 1000.")
    @Nullable
    String maxMethods;

    @Option(
            names = "--auto",
            paramLabel = "KIND",
            description =
                    "Record requests through common libraries, in any JVM: all, or some of http, client, jdbc and executor. It implies --context trace-id.")
    List<String> autoKinds = new ArrayList<>();

    @Option(
            names = "--propagate",
            description = "With --auto, add a traceparent header to outgoing calls that have none.")
    boolean propagates;

    @Option(
            names = "--jvm",
            paramLabel = "KIND[=TIME]",
            description = "Record the JVM's own pauses, waits and samples, in any JVM: all, or some of gc, safepoint,"
                    + " compilation, monitor, park, sleep, socket, file, throttle, cpu and alloc. TIME is the minimum"
                    + " duration, or the period of samples.")
    List<String> jvmKinds = new ArrayList<>();

    @Option(
            names = "--kernel",
            paramLabel = "SOURCE",
            description = "sched records each context switch of the service's threads. run-queue only samples their"
                    + " waits for a CPU, and needs no permission.")
    @Nullable
    String kernel;

    @Option(
            names = "--clock",
            paramLabel = "CLOCK",
            description = "The clock for events: auto (default), the cheapest clock that keeps order across threads;"
                    + " counter, which is cheaper still and does not; or system.")
    @Nullable
    String clock;

    @Option(
            names = "--buffers",
            paramLabel = "KIND",
            description = "Which ring a thread tries first: per-core (default) or per-thread.")
    @Nullable
    String buffers;

    @Option(
            names = "--buffer-size",
            paramLabel = "SIZE",
            description = "Shared memory for each JVM's rings, from 64k to 1g. Default: "
                    + (RingPlan.DEFAULT_BYTES >> 20) + " MiB.")
    @Nullable
    String bufferSize;

    @Option(
            names = "--when-full",
            paramLabel = "POLICY",
            description = "What a writer does when the rings are full: discard (default), block[:TIME], or overwrite,"
                    + " which makes a flight recorder.")
    @Nullable
    String whenFull;

    @Option(
            names = "--trigger",
            paramLabel = "TRIGGER",
            description = "Have a flight recorder take a snapshot on 'PATTERN [over TIME] [if CONDITION]'.")
    List<String> triggers = new ArrayList<>();

    @Option(
            names = "--trigger-interval",
            paramLabel = "TIME",
            description = "The minimum time between triggered snapshots. Default: 10s.")
    @Nullable
    String triggerInterval;

    @Option(names = "--rotate-size", paramLabel = "SIZE", description = "Start a new chunk at this size.")
    @Nullable
    String rotateSize;

    @Option(names = "--rotate-every", paramLabel = "TIME", description = "Start a new chunk this often.")
    @Nullable
    String rotateEvery;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "Delete the oldest chunks and snapshots to stay within this total.")
    @Nullable
    String maxSize;

    @Option(names = "--max-age", paramLabel = "TIME", description = "Delete chunks and snapshots at this age.")
    @Nullable
    String maxAge;

    @Option(names = "--min-free", paramLabel = "SIZE", description = MIN_FREE_HELP)
    @Nullable
    String minFree;

    /** Throws {@link IllegalArgumentException} for the first that is wrong, and names its flag. */
    public RecordingOptions toOptions() {
        RecordingOptions options = RecordingOptions.DEFAULTS;
        for (OptionKey key : OptionKey.values()) {
            for (String value : valuesOf(key)) {
                try {
                    options = options.adding(key, value);
                } catch (IllegalArgumentException e) {
                    throw wrong(key.label(), e);
                }
            }
        }
        try {
            options = options.withEvents(options.events().names().excluding(exclusions));
        } catch (IllegalArgumentException e) {
            throw wrong("exclude", e);
        }
        return options.checked();
    }

    private List<String> valuesOf(OptionKey key) {
        return switch (key) {
            case EVENTS -> events;
            case LEVEL -> ifGiven(level);
            case FILTER -> ifGiven(filter);
            case THRESHOLD -> thresholds;
            case SAMPLE -> shares;
            case RATE_LIMIT -> limits;
            case CONTEXT -> ifGiven(context);
            case STACK -> stacks;
            case OMIT -> omissions;
            case AUTO -> autoKinds;
            case PROPAGATE -> propagates ? List.of("true") : List.of();
            case METHOD -> methods;
            case MAX_METHODS -> ifGiven(maxMethods);
            case JVM -> jvmKinds;
            case KERNEL -> ifGiven(kernel);
            case CLOCK -> ifGiven(clock);
            case BUFFERS -> ifGiven(buffers);
            case BUFFER_SIZE -> ifGiven(bufferSize);
            case WHEN_FULL -> ifGiven(whenFull);
            case TRIGGER -> triggers;
            case TRIGGER_INTERVAL -> ifGiven(triggerInterval);
            // Its flag is beside --to, which changes its meaning.
            case COMPRESS -> List.of();
            case ROTATE_SIZE -> ifGiven(rotateSize);
            case ROTATE_EVERY -> ifGiven(rotateEvery);
            case MAX_SIZE -> ifGiven(maxSize);
            case MAX_AGE -> ifGiven(maxAge);
            case MIN_FREE -> ifGiven(minFree);
        };
    }

    private static List<String> ifGiven(@Nullable String value) {
        return value == null ? List.of() : List.of(value);
    }

    private static IllegalArgumentException wrong(String flag, IllegalArgumentException cause) {
        return new IllegalArgumentException("--" + flag + ": " + cause.getMessage(), cause);
    }
}
