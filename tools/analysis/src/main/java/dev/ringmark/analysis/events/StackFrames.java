package dev.ringmark.analysis.events;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a service's own stack frames from those of the JDK and of common libraries. */
public final class StackFrames {
    private static final int MAX_OWN_FRAMES = 5;

    private static final Pattern LIBRARY = Pattern.compile(
            "(?:java|javax|jdk|sun|jakarta|kotlin|kotlinx|scala|groovy|clojure|reactor|akka|okhttp3|okio|feign|oracle|redis"
                    + "|ch\\.qos|net\\.bytebuddy|com\\.(?:sun|zaxxer|mysql|fasterxml|google|mongodb|microsoft|amazonaws|rabbitmq)|software\\.amazon"
                    + "|io\\.(?:netty|undertow|grpc|micrometer|micronaut|quarkus|vertx|lettuce|opentelemetry|reactivex|ktor)"
                    + "|org\\.(?:springframework|apache|hibernate|eclipse|glassfish|jboss|xnio|postgresql|mariadb|h2|sqlite|slf4j|jooq|mybatis|aspectj))\\."
                    + "|dev\\.ringmark\\.(?:[A-Z]|(?:agent|recorder|ring|cpu|spi)\\.)|\\?$"
                    + "|[^(]*(?:CGLIB\\$\\$|\\$\\$Lambda|\\$Proxy\\d)");

    private StackFrames() {}

    /** The innermost frame of the service's own code, or null. */
    public static @Nullable String firstOwn(List<String> frames) {
        return frames.stream().filter(StackFrames::isOwn).findFirst().orElse(null);
    }

    /** Lines for the first own frames, and for the library's frame that the innermost of them called. Others are counted. */
    public static List<String> fold(List<String> frames) {
        List<String> lines = new ArrayList<>();
        int entry = 0;
        while (entry < frames.size() && !isOwn(frames.get(entry))) {
            entry++;
        }
        if (entry == frames.size()) {
            // All may be the service's after all, if it is one of those libraries.
            frames.stream().limit(MAX_OWN_FRAMES).forEach(frame -> lines.add("at " + frame));
            return lines;
        }
        int shown = 0;
        int folded = 0;
        for (int i = 0; i < frames.size() && shown < MAX_OWN_FRAMES; i++) {
            if (isOwn(frames.get(i)) || i == entry - 1) {
                if (folded > 0) {
                    lines.add("... " + folded + (folded == 1 ? " library frame" : " library frames"));
                }
                lines.add("at " + frames.get(i));
                shown += i < entry ? 0 : 1;
                folded = 0;
            } else {
                folded++;
            }
        }
        return lines;
    }

    public static boolean isOwn(String frame) {
        return !LIBRARY.matcher(frame).lookingAt();
    }
}
