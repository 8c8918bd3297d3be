package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.options.RecordingOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletedChunkTest {
    @TempDir
    Path temp;

    /** The first drain both writes and checks the chunk. */
    @Test
    void aWriteThatFailsJustBeforeTheCheckIsNoSecondProblem() throws IOException {
        List<String> problems = new CopyOnWriteArrayList<>();
        TestService service = new TestService(temp, RecordingOptions.DEFAULTS);
        TraceWriter writer = TraceWriter.open(service.open(), service.output, null, problems::add);
        service.write(0, 10);
        service.flush();
        Files.move(writer.directory().resolve("chunk-000001"), temp.resolve("elsewhere"));

        writer.drain();

        assertThat(writer.finish().describe()).startsWith("10 events, 0 lost");
        assertThat(problems).singleElement().asString().contains("goes on in chunk-000002");
    }
}
