package dev.ringmark.system;

import static dev.ringmark.Attribute.description;
import static dev.ringmark.Attribute.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Level;
import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Levels choose what is recorded, and travel with descriptions and units to the readers. */
class LevelsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void allButDebugIsRecordedAndShownWithLevelsAndUnits() throws Exception {
        Exit exit = sandbox.java(Levels.class).recorded().run().assertClean();

        assertThat(exit.reported("debug")).isEqualTo("false");
        assertThat(levelsIn(sandbox.output())).containsExactly("info", "warn", "error");
        assertThat(sandbox.reader("print", sandbox.output())
                        .assertSilent()
                        .output()
                        .lines())
                .map(line -> line.substring(line.indexOf("app:")))
                .containsExactly(
                        "app:info sent 5 bytes took 7 ms",
                        "app:warn [warn] size=3 KiB limit=null",
                        "app:error [error] gone");
        assertThat(sandbox.command("babeltrace2", "-c", "sink.text.details", sandbox.output())
                        .run()
                        .assertStatus(0)
                        .output())
                .containsPattern("Event class `app:warn` \\(ID \\d+\\):\\s+Log level: Warning")
                .containsPattern("Event class `app:error` \\(ID \\d+\\):\\s+Log level: Error")
                .containsPattern("ringmark_event_\\d+_description: A \"full\" queue")
                .containsPattern("ringmark_event_\\d+_unit_size: KiB");
    }

    @ParameterizedTest
    @CsvSource({
        "-e app:*, debug debug info warn error",
        "--level debug, debug debug info warn error",
        "-e app:* --level WARN, warn error",
        "-x app:warn, info error"
    })
    void optionsChooseTheLeastLevel(String options, String levels) throws Exception {
        sandbox.java(Levels.class).recorded(options.split(" ", -1)).run().assertClean();

        assertThat(levelsIn(sandbox.output())).containsExactly(levels.split(" ", -1));
    }

    @Test
    void theSettingAndBuildersEachHaveTheirOwnLevel() throws Exception {
        sandbox.java(Built.class)
                .recordingItself()
                .env("RINGMARK_LEVEL", "debug")
                .run()
                .assertClean();

        Path directory = sandbox.directory();
        assertThat(levelsIn(sandbox.output())).containsExactly("debug", "debug", "info", "warn", "error");
        assertThat(levelsIn(directory.resolve("plain"))).containsExactly("info", "warn", "error");
        assertThat(levelsIn(directory.resolve("debug"))).containsExactly("debug", "debug", "info", "warn", "error");
        assertThat(levelsIn(directory.resolve("error"))).containsExactly("error");
    }

    private List<String> levelsIn(Path traces) throws Exception {
        return sandbox.read(traces).events().stream().map(Event::level).toList();
    }

    static final class Levels {
        record Queue(int size, Integer limit) {}

        static final Marker DEBUG = Marker.define("app:debug", "n %d", Level.DEBUG);
        static final Tracepoint<Queue> DETAIL = Tracepoint.define("app:detail", Queue.class, Level.DEBUG);
        static final Marker INFO =
                Marker.define("app:info", "sent %d took %d ms", unit("sent", "bytes"), unit("took", "ms"));
        static final Tracepoint<Queue> WARN = Tracepoint.define(
                "app:warn",
                Queue.class,
                Level.WARN,
                description("A \"full\" queue"),
                unit("size", "KiB"),
                unit("limit", "KiB"));
        static final Marker ERROR = Marker.define("app:error", "gone", Level.ERROR);

        public static void main(String[] args) {
            Program.report("debug", DEBUG.enabled() || DETAIL.enabled());
            DEBUG.mark(1);
            DETAIL.emit(new Queue(1, 2));
            INFO.mark(5, 7);
            WARN.emit(new Queue(3, null));
            ERROR.mark();
        }
    }

    static final class Built {
        public static void main(String[] args) throws IOException {
            List<Recording> recordings = List.of(
                    Recording.start(Path.of("plain")),
                    Recording.builder(Path.of("debug")).level(Level.DEBUG).start(),
                    Recording.builder(Path.of("error")).level(Level.ERROR).start());
            Levels.main(args);
            recordings.forEach(Recording::stop);
        }
    }
}
