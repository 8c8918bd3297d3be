package dev.ringmark.agent.jvm;

import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Implements the option {@code jvm} for the kinds that come from JFR. It refers to no type of that module, which may be
 * absent.
 */
public final class JvmSources implements SourceFactory {
    private final PackageOpener opener;

    public JvmSources(PackageOpener opener) {
        this.opener = opener;
    }

    @Override
    public @Nullable Source prepare(RecordingOptions options) throws IOException {
        JvmOptions wanted = options.agent().jvm();
        if (!options.agent().needsJfr()) {
            return null;
        } else if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            throw new IOException("JVM events need the module jdk.jfr, which this JVM lacks; start it with"
                    + " --add-modules jdk.jfr, or ask for throttle alone");
        }
        return JfrSource.prepare(wanted, opener);
    }
}
