package dev.ringmark.agent.jvm;

import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import org.jspecify.annotations.Nullable;

/**
 * Runs one JFR recording and follows its stream. The stream lags by a second, and at the JVM's exit JFR deletes it, so
 * the last events come from the file that JFR writes when the recording stops.
 */
final class JfrSource implements Source {
    /** Of what JFR keeps on disk, besides the file that it is writing. */
    private static final Duration MAX_AGE = Duration.ofSeconds(15);

    private static final long MAX_BYTES = 12L << 20;

    private final JvmOptions wanted;
    private final PackageOpener opener;
    private final long id = ThreadLocalRandom.current().nextLong();
    private @Nullable Running running;
    private long readings;

    private record Running(
            Recording recording, JfrEventReader follower, Path lastFile, JfrSpace space, SourceTarget target) {}

    private JfrSource(JvmOptions wanted, PackageOpener opener) {
        this.opener = opener;
        this.wanted = wanted;
    }

    static Source prepare(JvmOptions wanted, PackageOpener opener) throws IOException {
        if (!FlightRecorder.isAvailable()) {
            throw new IOException("JVM events need JFR, which is switched off in this JVM");
        }
        return new JfrSource(wanted, opener);
    }

    @Override
    public void start(SourceTarget target) {
        Recording recording = null;
        Path lastFile = null;
        JfrSpace space = null;
        try {
            space = JfrSpace.reserve();
            lastFile = Files.createTempFile(space.directory(), "ringmark-", ".jfr");
            if (wanted.hasSamples()) {
                JfrStackDepth.raise(opener);
            }
            FlightRecorder.register(ClockReading.class);
            JfrTranslator translator = new JfrTranslator(wanted, target, id);
            recording = new Recording(translator.settings());
            recording.setName("Ringmark");
            recording.setMaxAge(MAX_AGE);
            recording.setMaxSize(MAX_BYTES);
            recording.setDestination(lastFile);
            recording.setDumpOnExit(true);
            recording.start();
            translator.begin(recording);
            JfrEventReader follower = new JfrEventReader(
                    translator, recording.getStartTime(), id, timeNs -> target.reportWrittenUntil(this, timeNs));
            running = new Running(recording, follower, lastFile, space, target);
            ClockReading.take(id, readings++, target);
            target.reportWrittenUntil(this, target.nowNs());
            BackgroundThreads.createRestarting("ringmark-jfr", follower::follow).start();
        } catch (IOException | IllegalStateException | SecurityException | InternalError e) {
            target.countLoss();
            target.note("jfr", "JVM events are not recorded, since JFR did not start: " + PrivateFiles.describe(e));
            discard(recording, lastFile, space);
        }
    }

    @Override
    public void tick() {
        if (running == null) {
            return;
        }
        String shortage = running.space().shortage();
        if (shortage == null) {
            ClockReading.take(id, readings++, running.target());
        } else {
            JfrEventReader follower = running.follower();
            stop(false);
            follower.lose("JFR was stopped, since " + shortage + " and it would abort the JVM on a full disk");
        }
    }

    @Override
    public void stop(boolean exiting) {
        Running ending = running;
        if (ending == null) {
            return;
        }
        try {
            ending.space().release();
            ClockReading.take(id, readings++, ending.target());
            ending.follower().leaveStream();
            if (ending.recording().getState() == RecordingState.RUNNING) {
                ending.recording().stop();
            }
            ending.follower().finishFrom(ending.lastFile());
        } finally {
            running = null;
            ending.target().reportWrittenUntil(this, Long.MAX_VALUE);
            discard(ending.recording(), ending.lastFile(), ending.space());
        }
    }

    private static void discard(@Nullable Recording recording, @Nullable Path lastFile, @Nullable JfrSpace space) {
        if (space != null) {
            space.release();
        }
        if (recording != null) {
            recording.close();
        }
        if (lastFile != null) {
            var unused = lastFile.toFile().delete();
        }
    }
}
