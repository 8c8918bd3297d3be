package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.events.ThreadIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Groups CPU samples by the service's innermost method, and by the library that it was calling. */
final class HotCodeFinder {
    private static final int MAX_SHOWN = 4;

    /** All code uses these, so a sample in them says more about their caller. */
    private static final Pattern BASIC = Pattern.compile("(?:java\\.(?:lang|util\\.(?:concurrent|function|stream))"
            + "|jdk\\.internal|sun\\.(?:nio\\.cs|invoke)|kotlin|scala)\\.|java\\.(?:util|nio)\\.[A-Z]|\\?$");

    /** A library's name has two segments, or three below a root that many share. */
    private static final Pattern LIBRARY = Pattern.compile(
            "(?:(?:java|sun|org\\.(?:apache|eclipse)|com\\.(?:sun|google))\\.[a-z]\\w*(?:(?<=\\.util)\\.[a-z]\\w*)?)|[^.]*(?:\\.[a-z]\\w*)?");

    /** Each is empty if there is none. */
    private record Group(String ownMethod, String library) {}

    /** @param hot the innermost frame that is not basic */
    private record Place(Group group, String hot, String own, boolean isTruncated, Sample sample) {}

    private record StackKey(ThreadIdentity process, long id) {}

    private final SampledStacks stacks;
    private final Map<StackKey, Optional<Place>> places = new HashMap<>();

    HotCodeFinder(SampledStacks stacks) {
        this.stacks = stacks;
    }

    /** The largest first. The typical figure is known if the typical spans have enough samples together. */
    List<HotCode> split(SampledTime slow, List<SampledTime> typical) {
        List<Sample> usual =
                typical.stream().flatMap(one -> one.samples.stream()).toList();
        double usualNs =
                typical.stream().mapToLong(SampledTime::sampledNs).average().orElse(0);
        Map<Group, List<Place>> usualGroups = group(usual);
        List<HotCode> found = new ArrayList<>();
        group(slow.samples).forEach((group, members) -> {
            if (members.size() >= HotCode.LEAST_SAMPLES) {
                long typicalNs = usual.size() < HotCode.LEAST_SAMPLES
                        ? Explanation.UNKNOWN
                        : (long) (usualNs
                                * usualGroups.getOrDefault(group, List.of()).size()
                                / usual.size());
                found.add(describe(group, members, slow, typicalNs));
            }
        });
        found.sort(Comparator.comparingInt(code -> -code.samples()));
        return List.copyOf(found.subList(0, Math.min(found.size(), MAX_SHOWN)));
    }

    private HotCode describe(Group group, List<Place> members, SampledTime all, long typicalNs) {
        List<Place> whole =
                members.stream().filter(place -> place.group().equals(group)).toList();
        String own = mostFrequent(whole, Place::own);
        Place commonest = mostFrequent(
                whole.stream().filter(place -> place.own().equals(own)).toList(), place -> place);
        boolean isOwn = group.library().isEmpty();
        return new HotCode(
                isOwn ? group.ownMethod() : narrowest(members, group.library()),
                isOwn || own.isEmpty() ? null : own,
                (long) ((double) all.sampledNs() * members.size() / all.samples.size()),
                typicalNs,
                members.size(),
                all.samples.size(),
                stacks.of(commonest.sample()).frames());
    }

    /** A stack that was cut off before any own frame joins the largest group of its library. */
    private Map<Group, List<Place>> group(List<Sample> samples) {
        Map<Group, List<Place>> groups = new LinkedHashMap<>();
        List<Place> cutOff = new ArrayList<>();
        for (Sample sample : samples) {
            places.computeIfAbsent(
                            new StackKey(ThreadIdentity.of(sample.process()), sample.stackId()),
                            first -> locate(sample))
                    .ifPresent(place -> (place.isTruncated() && place.own().isEmpty()
                                    ? cutOff
                                    : groups.computeIfAbsent(place.group(), first -> new ArrayList<>()))
                            .add(place));
        }
        for (Place place : cutOff) {
            Group largest = groups.entrySet().stream()
                    .filter(group ->
                            group.getKey().library().equals(place.group().library()))
                    .max(Comparator.comparingInt(group -> group.getValue().size()))
                    .map(Map.Entry::getKey)
                    .orElse(place.group());
            groups.computeIfAbsent(largest, first -> new ArrayList<>()).add(place);
        }
        return groups;
    }

    private Optional<Place> locate(Sample sample) {
        SampledStacks.Stack stack = stacks.of(sample);
        String own = Objects.requireNonNullElse(StackFrames.firstOwn(stack.frames()), "");
        return stack.frames().stream()
                .filter(frame -> frame.equals(own) || !BASIC.matcher(frame).lookingAt())
                .findFirst()
                .or(() -> stack.frames().stream()
                        .filter(frame -> !frame.equals(SampledStacks.UNKNOWN_FRAME))
                        .findFirst())
                .map(hot -> new Place(
                        new Group(methodOf(own), hot.equals(own) ? "" : libraryOf(hot)),
                        methodOf(hot),
                        own,
                        stack.truncated(),
                        sample));
    }

    /** The longest beginning of a name that two thirds have. */
    private static String narrowest(List<Place> members, String library) {
        Map<String, Integer> counts = new HashMap<>();
        for (Place place : members) {
            for (String name = place.hot();
                    name.length() > library.length();
                    name = name.substring(0, Math.max(0, name.lastIndexOf('.')))) {
                counts.merge(name, 1, Integer::sum);
            }
        }
        return counts.keySet().stream()
                .filter(name -> 3 * counts.getOrDefault(name, 0) >= 2 * members.size())
                .max(Comparator.comparingInt(String::length))
                .orElse(library);
    }

    private static <T> T mostFrequent(List<Place> members, Function<Place, T> value) {
        Map<T, Long> counts =
                members.stream().collect(Collectors.groupingBy(value, LinkedHashMap::new, Collectors.counting()));
        return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    private static String libraryOf(String frame) {
        Matcher root = LIBRARY.matcher(frame);
        return root.lookingAt() && root.end() > 0 ? root.group() : frame;
    }

    private static String methodOf(String frame) {
        return frame.replaceFirst(":\\d+$", "");
    }
}
