package dev.ringmark.daemon.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.options.OptionKey;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigFileTest {
    private static final String PLAIN = """
            [web]
            output = traces/buro
            service = shop*,cart
            label = zone=eu-*,tier=web
            events = shop:*,!shop:search
            buffer-size = 64MiB
            """;

    @TempDir
    Path directory;

    @Test
    void readsARecordingRelativeToTheFile() throws IOException {
        Request request = read(PLAIN.getBytes(UTF_8));

        assertThat(request.name()).isEqualTo("web");
        assertThat(request.fromConfig()).isTrue();
        assertThat(request.drainer()).isEqualTo(Drainer.DAEMON);
        assertThat(request.output()).isEqualTo(directory.resolve("traces/buro")).doesNotExist();
        assertThat(request.selector().services()).containsExactly("shop*", "cart");
        assertThat(request.selector().labels()).containsExactly("zone=eu-*", "tier=web");
        assertThat(request.options().given())
                .isEqualTo(Map.of(OptionKey.EVENTS, "shop:*,!shop:search", OptionKey.BUFFER_SIZE, "64MiB"));
    }

    static Stream<byte[]> sameRecording() {
        return Stream.concat(
                Stream.of(("\uFEFF" + PLAIN.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                Stream.of(
                                "\uFEFF" + PLAIN.replace("\n", "\r\n"),
                                PLAIN.replace("\n", "\r"),
                                PLAIN.strip(),
                                "# one\n; two\n\n" + PLAIN.replace("\n", "\t # it's \"so\n\n  "),
                                PLAIN.replace("\n", " ; so\n"),
                                PLAIN.replace(" = ", "="),
                                PLAIN.replace(" = ", ": "),
                                PLAIN.replace(" = ", "\u00A0=\u00A0"),
                                PLAIN.replace(",", " , "),
                                PLAIN.replaceAll(" = (.*)", " = \"$1\""),
                                PLAIN.replaceAll(" = (.*)", " = '$1' # so"),
                                PLAIN.replace("shop*,cart", "\"shop*\", 'cart'"),
                                PLAIN.replace("shop*,cart", "[\"shop*\", \"cart\",]"),
                                PLAIN.replace("zone=", "zone = "),
                                PLAIN.replace("[web]", "[ recording \"web\" ]"),
                                PLAIN.replace("service", "Services").replace("events", "event"),
                                PLAIN.replace("buffer-size", "bufferSize"),
                                PLAIN.replace("buffer-size", "Buffer size"),
                                PLAIN.replace("buffer-size", "--buffer-size"),
                                PLAIN.replace("buffer-size", "RINGMARK_BUFFER_SIZE"))
                        .map(text -> text.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource
    void sameRecording(byte[] variant) throws IOException {
        Request plain = read(PLAIN.getBytes(UTF_8));

        Request request = read(variant);

        assertThat(List.of(
                        request.name(),
                        request.output(),
                        request.selector(),
                        request.options().given()))
                .isEqualTo(List.of(
                        plain.name(),
                        plain.output(),
                        plain.selector(),
                        plain.options().given()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            filter = tag == "a #1; b"  # why    ¦ tag == "a #1; b"
            filter = tag == 'it\\'s #1'         ¦ tag == 'it\\'s #1'
            filter = 'tag == "A\\*"'            ¦ tag == "A\\*"
            filter = "tag == \\"A #\\""         ¦ tag == "A #"
            filter: a == "x" || b == "y"        ¦ a == "x" || b == "y"
            trigger = a:b ; c:d over 1s  # why  ¦ a:b ; c:d over 1s
            """)
    void aFilterKeepsItsOwnQuotesAndMarks(String line, String value) throws IOException {
        Request request = read(("[web]\noutput = o'neil#1\nwhen-full = overwrite\n" + line).getBytes(UTF_8));

        assertThat(request.options().given()).hasSize(2).containsValue(value);
        assertThat(request.output()).hasFileName("o'neil#1");
    }

    @ParameterizedTest
    @EnumSource(OptionKey.class)
    void everyOptionIsAKeyOfItsOwn(OptionKey key) {
        assertThatThrownBy(() -> read(("[web]\n" + key.label() + " =").getBytes(UTF_8)))
                .hasMessageContaining(":2: " + key.label() + ": the value is missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            [web]/bufer-size = 1m                 ¦ 2: unknown key "bufer-size"; nearest: buffer-size
            [web]/events = a/Events = b           ¦ 3: events is already set on line 2; put all its items there
            [web]/output = a/[web]                ¦ 3: [web] is already on line 1
            output = a                            ¦ 1: "output = a" belongs to no recording
            [web]/output                          ¦ 2: "output" is neither key = value
            [web                                  ¦ 1: "[web" is not a heading
            [web] output = a                      ¦ 1: "[web] output = a" is not a heading
            [my web]                              ¦ 1: "my web" is not a recording's name
            /[web]/events = a                     ¦ 2: [web] has no output
            [web]/output = # none                 ¦ 2: output: the value is missing
            [web]/output = $HOME                  ¦ 2: output: variables are not expanded
            [web]/output = "a                     ¦ 2: output: the " at position 1 is never closed
            [web]/output = "a" b                  ¦ 2: output: quotes go around a whole value
            [web]/output = “a”                    ¦ 2: output: it starts with the curly quote
            [web]/events = [a,                    ¦ 2: events: a list's [ and ] go on one line
            [web]/label = zone                    ¦ 2: label: "zone" is not key=pattern
            [web]/max-size = 1,5g                 ¦ 2: max-size: "1,5g" is not a size
            [web]/max-age = 7                     ¦ 2: max-age: "7" is not a duration
            [web]/filter = qty >                  ¦ 2: filter: at position 6 of the filter
            [web]/output = a/trigger = a:b        ¦ 1: a trigger takes snapshots
            """)
    void aMistakeNamesFileLineAndCause(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace("/", "\r\n").getBytes(UTF_8)))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(directory.resolve("daemon.conf") + ":" + message);
    }

    @Test
    void refusesWhatIsNotText() {
        assertThatThrownBy(() -> read(PLAIN.replace("buro", "büro").getBytes(ISO_8859_1)))
                .hasMessageContaining(":2: this is not UTF-8");
        assertThatThrownBy(() -> read("[web]".getBytes(UTF_16LE))).hasMessageContaining(":1: the line has a control");
        assertThatThrownBy(() -> read(new byte[2 << 20])).hasMessageContaining("daemon.conf: it is larger than 1 MiB");
    }

    private Request read(byte[] content) throws IOException {
        List<ConfigFile.Section> sections = ConfigFile.read(Files.write(directory.resolve("daemon.conf"), content))
                .sections();
        assertThat(sections).hasSize(1);
        return sections.get(0).request();
    }

    @Test
    void aRelayTakesThePlaceOfTheOutput() throws IOException {
        Path file = Files.writeString(
                directory.resolve("relay.conf"),
                "[web]\nTo: tcp://[::1]:7464\ncompress = Yes\ntoken_file = 'a b'\nspoolSize = 2 MiB\n");

        assertThat(ConfigFile.read(file).sections().get(0).link())
                .isEqualTo(new LinkSettings(
                        new Address("::1", 7464),
                        true,
                        null,
                        2 << 20,
                        Credentials.NONE.withTokenFile(directory.resolve("a b"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        to = host                | :2: to: "host" is not [HOST:]PORT
        to = 1,insecure = maybe  | :3: insecure: "maybe" is neither true nor false
        to = 1,spool-size = 16   | :3: spool-size: "16" is less than 1 MiB
        to = 1,output = traces   | has both 'output' and 'to'
        to = 1,tls-key = key     | tls-key needs tls-cert
        output = a,insecure = on | insecure is for sending to a relay
        """)
    void aWrongLinkIsNamed(String lines, String cause) throws IOException {
        Path file = Files.writeString(directory.resolve("relay.conf"), "[web]\n" + lines.replace(',', '\n'));

        assertThatThrownBy(() -> ConfigFile.read(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }
}
