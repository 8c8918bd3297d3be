package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands and links of the manual. */
class ManualIT {
    /** CONTRIBUTING.md says why. */
    private static final Pattern NOT_RUN =
            Pattern.compile("(\\w+=\\S+ )*(mvn|tar|bench/|spark-submit|docker|kubectl).*");

    /** By PackagingIT, and the pages by SqlAndExportIT and BookshopIT. */
    private static final String DEMO = "./ringmark demo";

    private static final Set<String> RUN_ELSEWHERE = Set.of("docs/sql.md", "docs/exporting.md", "docs/tutorial.md");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    static List<String> pagesWithCommands() throws IOException {
        List<String> pages = new ArrayList<>();
        for (String page : Manual.pages()) {
            if (!RUN_ELSEWHERE.contains(page) && !commandsOf(page).isEmpty()) {
                pages.add(page);
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    @Slow
    void itsCommandsWork(String page) throws Exception {
        ManualStage stage = new ManualStage(sandbox);
        List<String> commands = commandsOf(page);
        for (String read : List.of("traces", "fleet")) {
            if (commands.stream().anyMatch(command -> command.contains(" " + read))
                    && commands.stream().noneMatch(command -> command.contains("-o " + read))) {
                stage.run((page.contains("explaining")
                                ? "ringmark record -m 'com.shop.*' -o " + read + " -- java"
                                : "java -Dringmark.output=" + read)
                        + " -jar shop.jar");
            }
        }

        for (String command : commands) {
            stage.run(command);
        }
        stage.finish();
    }

    @Test
    void itsLinksLeadSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        int links = 0;
        for (String page : Manual.pages()) {
            for (Matcher link = LINK.matcher(Manual.read(page)); link.find(); links++) {
                Path from = Product.CHECKOUT.resolve(page);
                Path target = link.group(1).isEmpty() ? from : from.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
                    broken.add(page + " " + link.group());
                }
            }
        }

        assertThat(links).isGreaterThan(100);
        assertThat(broken).isEmpty();
    }

    @Test
    void itsDependenciesHaveThisVersion() throws Exception {
        String version = sandbox.tool("--version").run().output().strip().replace("ringmark ", "");

        for (String page : List.of("docs/installing.md", "docs/checks.md")) {
            assertThat(Manual.samples(page, "xml"))
                    .isNotEmpty()
                    .allMatch(sample -> sample.text().contains("<version>" + version + "</version>"));
        }
        assertThat(Manual.read("deploy/Containerfile")).contains("VERSION=" + version + "\n");
    }

    private static List<String> commandsOf(String page) throws IOException {
        return Manual.commands(page).stream()
                .filter(command -> !NOT_RUN.matcher(command).matches() && !command.startsWith(DEMO))
                .toList();
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
