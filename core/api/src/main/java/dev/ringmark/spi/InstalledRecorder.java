package dev.ringmark.spi;

import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the recorder, if the service has one. */
final class InstalledRecorder {
    static final Recorder RECORDER = find();

    private InstalledRecorder() {}

    private static Recorder find() {
        try {
            Iterator<Recorder> found = ServiceLoader.load(Recorder.class, Recorder.class.getClassLoader())
                    .iterator();
            if (found.hasNext()) {
                return found.next();
            }
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            System.err.println("ringmark: cannot load the recorder, so markers stay off: " + e);
        }
        return new NoRecorder();
    }
}
