package dev.ringmark.system;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Product;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** Which module may use which. A module reaches only what its own dependencies bring, so their lists are the rule. */
class ModuleRulesIT {
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            entry("core/api", ""),
            entry("format-spec", ""),
            entry("core/filter", "format-spec"),
            entry("core/os", ""),
            entry("ringbuffer", "format-spec os agrona"),
            entry("core/run-directory", "ringbuffer filter"),
            entry("consumer-daemon/consumer", "run-directory"),
            entry("consumer-daemon/relay", "consumer chronicle-bytes zstd-jni"),
            entry("core/recorder", "api consumer filter"),
            entry("consumer-daemon/daemon", "relay commons-io jna"),
            entry("tools/decoder", "format-spec filter jackson-core zstd-jni"),
            entry("tools/analysis", "decoder os chronicle-bytes HdrHistogram duckdb_jdbc jackson-core"),
            entry("tools/event-list", "format-spec"),
            entry("tools/compiler", "event-list"),
            entry("tools/cli", "consumer-daemon analysis event-list api picocli"),
            entry("integrations/histogram", "api HdrHistogram"),
            entry("integrations/jul", "api"),
            entry("integrations/log4j", "api log4j-core"),
            entry("integrations/logback", "api logback-classic"),
            entry("integrations/opentelemetry", "api opentelemetry-sdk-trace"),
            entry("integrations/agent/runtime", "core asm-tree"),
            entry("integrations/agent/jar", "agent-runtime"),
            entry("packaging/recorder", "api core"));

    private static final Pattern FREE = Pattern.compile("bench|(examples|tests)/.*|packaging/(dist|bom)");

    @Test
    void eachModuleDependsOnlyOnWhatItMay() throws Exception {
        List<String> modules = select("pom.xml", "/project/modules/module").stream()
                .filter(FREE.asMatchPredicate().negate())
                .toList();

        assertThat(modules).containsExactlyInAnyOrderElementsOf(MAY_USE.keySet());
        for (String module : modules) {
            assertThat(select(module + "/pom.xml", "//dependencies/dependency[not(scope = 'test')]/artifactId"))
                    .as("the dependencies of %s", module)
                    .map(artifact -> artifact.replaceFirst("^ringmark-", ""))
                    .isSubsetOf(MAY_USE.get(module).split(" "));
        }
        assertThat(select("pom.xml", "/project/dependencies/dependency[not(scope = 'test')]/artifactId"))
                .containsExactly("jspecify");
    }

    private static List<String> select(String pom, String path) throws Exception {
        XPath xpath = XPathFactory.newInstance().newXPath();
        NodeList found = (NodeList) xpath.evaluate(
                path,
                DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(Product.CHECKOUT.resolve(pom).toFile()),
                XPathConstants.NODESET);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> found.item(i).getTextContent())
                .toList();
    }
}
