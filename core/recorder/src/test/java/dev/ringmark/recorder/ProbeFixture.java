package dev.ringmark.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attachment;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects a test's reports, and detaches its probes afterwards. A report that the test did not take fails it. */
final class ProbeFixture implements BeforeEachCallback, AfterEachCallback {
    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Attachment> attachments = new ArrayList<>();

    Attachment keep(Attachment attachment) {
        attachments.add(attachment);
        return attachment;
    }

    List<String> takeReports() {
        List<String> lines = err.toString(StandardCharsets.UTF_8).lines().toList();
        err.reset();
        return lines;
    }

    String takeOnlyReport() {
        List<String> lines = takeReports();
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        attachments.forEach(Attachment::close);
        System.setErr(realErr);
        assertThat(takeReports()).isEmpty();
    }
}
