package dev.ringmark.recorder.control;

import dev.ringmark.consumer.Summary;
import dev.ringmark.os.Platform;
import dev.ringmark.recorder.host.Settings;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceNote;

/** Says how a recording that this process consumed turned out. A service's log stays clean unless something is wrong, or it is a terminal. */
record SummaryReporter(Settings settings, Registry registry, StderrMessages reports) {
    void report(Summary summary, boolean fromSettings) {
        // Beside the agent, neither instance knows all the events that the options may mean.
        if (!settings.agent().isEmpty()) {
            for (ServiceNote note : summary.types().notes()) {
                if (note.kind() == ServiceNote.Kind.DOUBT) {
                    reports.add(note.text());
                }
            }
        } else if (fromSettings
                && !settings.options().given().isEmpty()
                && !settings.options().agent().needsAgent()) {
            SelectionCheck.of(settings.options(), registry.types()).all().forEach(reports::add);
        }
        if ((fromSettings && Platform.standardErrorIsTerminal()) || summary.isAlarming()) {
            reports.add(summary.describe());
        }
    }
}
