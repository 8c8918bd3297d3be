package dev.ringmark.daemon.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmArgumentsTest {
    private static final Map<String, String> FILES = Map.of(
            "args", "# -XX:+Commented\n-cp \"a b\"\n-Dname='x y' com.shop.Main -Dlate=1",
            "vm", "-XX:+FromOptionsFile",
            "flags", "+FromFlags +Overridden");

    @ParameterizedTest
    @CsvSource({
        "java -cp lib --add-opens a/b=c com.shop.Main -jar x, com.shop.Main, false",
        "/opt/bin/java -Xmx1g -jar shop.jar secret, shop.jar, true",
        "java -p mods -m shop/com.shop.Main, shop/com.shop.Main, false",
        "java --module=shop, shop, false",
        "java --source 17 Shop.java, Shop.java, false",
        "java @args secret, com.shop.Main, false",
        "java @missing, '', false",
        "jsvc -cp lib com.shop.Main, '', false"
    })
    void findsTheProgram(String commandLine, String program, boolean isJar) {
        JvmArguments arguments = parse(commandLine, Map.of());

        assertThat(arguments.program()).isEqualTo(program);
        assertThat(arguments.isJar()).isEqualTo(isJar);
    }

    @Test
    void takesOptionsFromEverySourceInTheJvmsOrder() {
        JvmArguments arguments = parse(
                "java -XX:-Overridden -XX:Flags=flags -XX:VMOptionsFile=vm -Da=line -Db=line @args -XX:+ForTheProgram",
                Map.of(
                        "JAVA_TOOL_OPTIONS",
                        "-Da=tool -Dc=tool",
                        "JDK_JAVA_OPTIONS",
                        "-Dc=jdk",
                        "_JAVA_OPTIONS",
                        "-Db=last"));

        assertThat(Stream.of("a", "b", "c", "name", "late").map(arguments::property))
                .containsExactly("line", "last", "jdk", "x y", "");
        assertThat(Stream.of("FromFlags", "FromOptionsFile", "Overridden", "Commented", "ForTheProgram")
                        .filter(arguments::enables))
                .containsExactly("FromFlags", "FromOptionsFile");
    }

    private static JvmArguments parse(String commandLine, Map<String, String> environment) {
        return JvmArguments.parse(
                List.of(commandLine.split(" ", -1)), environment, file -> FILES.getOrDefault(file, ""));
    }
}
