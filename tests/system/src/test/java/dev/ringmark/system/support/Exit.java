package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * How a process ended.
 *
 * @param errors the lines of its standard error
 */
public record Exit(int status, Path outputFile, List<String> errors) {
    public Exit assertStatus(int expected) {
        assertThat(status).as("the status of a process that said: %s", errors).isEqualTo(expected);
        return this;
    }

    /** It succeeded, and said nothing on standard error but the summaries of recordings. */
    public Exit assertClean() {
        assertThat(assertStatus(0).messages()).isEmpty();
        return this;
    }

    /** It succeeded, and said nothing at all on standard error. */
    public Exit assertSilent() {
        assertThat(assertStatus(0).errors()).isEmpty();
        return this;
    }

    public String output() throws IOException {
        return Files.readString(outputFile);
    }

    /** What the program last gave to {@link Program#report} under this key. */
    public String reported(String key) throws IOException {
        List<String> lines =
                output().lines().filter(line -> line.startsWith(key + "=")).toList();
        assertThat(lines)
                .as("reports of %s from a program that said: %s", key, errors)
                .isNotEmpty();
        return lines.get(lines.size() - 1).substring(key.length() + 1);
    }

    public long number(String key) throws IOException {
        return Long.parseLong(reported(key));
    }

    /** Standard error without the summaries. */
    public List<String> messages() {
        return errors.stream().filter(line -> SummaryLine.parse(line).isEmpty()).toList();
    }

    public String onlyMessage() {
        assertThat(messages()).singleElement().asString().startsWith("ringmark: ");
        return messages().get(0);
    }

    public List<SummaryLine> summaries() {
        return errors.stream().flatMap(line -> SummaryLine.parse(line).stream()).toList();
    }

    public SummaryLine summary() {
        assertThat(summaries()).as("the summaries in %s", errors).hasSize(1);
        return summaries().get(0);
    }
}
