import dev.ringmark.Marker;
import dev.ringmark.probe.Capture;
import dev.ringmark.recording.Recording;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The programs that ./run records. The first argument chooses one. */
public class Trial {
    static final Marker COUNT = Marker.define("trial:count", "n %d");
    static final Marker WORK = Marker.define("trial:work", "text %s");

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "api" -> useTheApi();
            case "crash" -> {
                count(1000);
                Runtime.getRuntime().halt(9);
            }
            case "serve" -> {
                count(1);
                System.out.println(ProcessHandle.current().pid());
                while (!Files.exists(Path.of("enough"))) {
                    count(1);
                    Thread.sleep(10);
                }
            }
            default -> {
                count(1);
                System.out.println(List.of(args) + " " + System.getenv("JDK_JAVA_OPTIONS"));
                System.exit(42);
            }
        }
    }

    static void useTheApi() throws Exception {
        for (int round = 0; round < 3; round++) {
            // The name is not ASCII, and has a space.
            try (Recording recording = Recording.start(Path.of("api", "gr\u00f6\u00dfe " + round), "trial:*")) {
                count(1000);
                recording.rotate();
                WORK.span("a").run(() -> count(998));
                System.out.println("stopped " + recording.stop().events());
            }
        }
        try (Recording flight = Recording.builder(Path.of("flight")).overwrite().start()) {
            count(500);
            System.out.println("snapshot " + flight.snapshot().events());
        }
        Capture capture = Capture.during("trial:*", () -> WORK.span("b").run(() -> {}));
        System.out.println("captured " + capture.spans().get(0).outcome());
    }

    static void count(int events) {
        for (int n = 0; n < events; n++) {
            COUNT.mark(n);
        }
    }
}
