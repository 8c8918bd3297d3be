package dev.ringmark.recorder.control;

import dev.ringmark.consumer.Summary;
import dev.ringmark.os.Platform;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceNote;

/**
 * Prints the summary of a recording that this process consumed. To keep the service's log clean, it does so only if
 * something is wrong or standard error is a terminal.
 */
record SummaryReporter(Settings settings, Registry registry, StderrMessages messages) {
    void report(Summary summary, boolean fromSettings) {
        // With an agent there are two instances, and neither knows every event that the options may name.
        if (!settings.agent().isEmpty()) {
            for (ServiceNote note : summary.types().notes()) {
                if (note.kind() == ServiceNote.Kind.DOUBT) {
                    messages.add(note.text());
                }
            }
        } else if (fromSettings
                && !settings.options().given().isEmpty()
                && !settings.options().agent().needsAgent()) {
            SelectionCheck.of(settings.options(), registry.types()).all().forEach(messages::add);
        }
        if ((fromSettings && Platform.standardErrorIsTerminal()) || summary.isAlarming()) {
            messages.add(summary.describe());
        }
    }
}
