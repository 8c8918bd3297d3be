package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.agent.weaving.Retransformation;
import dev.ringmark.filter.methods.MethodSelector;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;

/** Lists the methods that selectors would probe now, for {@code ringmark list}. It changes no class. */
public final class MethodListing {
    private static final int MAX_METHODS = 50_000;

    private MethodListing() {}

    /**
     * Lines of fields separated by tabs: {@code method}, class, name, parameter types and span; or {@code note} or
     * {@code gap}, and a sentence.
     */
    public static String of(List<MethodSelector> selectors, Instrumentation instrumentation) {
        SelectedMethods selected = new SelectedMethods(new SelectorMatcher(selectors), MAX_METHODS);
        List<String> gaps = new ArrayList<>();
        try {
            Set<Class<?>> surveyed = MethodSources.survey(instrumentation, selected);
            List<String> generated =
                    Retransformation.loadedClasses(instrumentation, MethodProbes.candidates(selected)).stream()
                            .filter(loaded ->
                                    !surveyed.contains(loaded) && !ProbeExclusions.isJdk(loaded.getClassLoader()))
                            .map(Class::getName)
                            .sorted()
                            .toList();
            if (!generated.isEmpty()) {
                gaps.add("classes without a class file may match too: " + generated.size() + ", such as "
                        + generated.get(0));
            }
        } catch (IOException overLimit) {
            gaps.add("the selectors match more than " + MAX_METHODS + " methods; narrow them");
        }
        return Stream.of(
                        selected.choices().stream().map(MethodListing::line).sorted(),
                        new UnmatchedSelectors(selected, instrumentation)
                                .warnings().values().stream().map(warning -> line("note", warning)),
                        gaps.stream().map(gap -> line("gap", gap)))
                .flatMap(lines -> lines)
                .collect(Collectors.joining());
    }

    private static String line(ProbeChoice choice) {
        String[] ownerAndRest = choice.method().split("[#.]", 2);
        int descriptor = ownerAndRest[1].lastIndexOf('(');
        MethodNode method = new MethodNode(
                0, ownerAndRest[1].substring(0, descriptor), ownerAndRest[1].substring(descriptor), null, null);
        return line(
                "method",
                ownerAndRest[0].replace('/', '.'),
                SelectorMatcher.nameOf(method),
                String.join(",", SelectorMatcher.parametersOf(method)),
                choice.name());
    }

    private static String line(String... fields) {
        return Stream.of(fields)
                .map(field -> field.replaceAll("\\p{Cntrl}", "?"))
                .collect(Collectors.joining("\t", "", "\n"));
    }
}
