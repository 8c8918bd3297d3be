package dev.ringmark.cli.inspect;

import dev.ringmark.daemon.services.EventQuery;
import dev.ringmark.daemon.services.ProcessLookup;
import dev.ringmark.daemon.services.RunDirectories;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.inventory.Inventory;
import dev.ringmark.format.RecordedType;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Converts the events of a running process to the form used for the events of jars. */
final class ProcessEvents {
    private ProcessEvents() {}

    static EventQuery.Answers addTo(Inventory inventory, ProcessLookup process) throws IOException {
        RunDirectory run = RunDirectories.reaching(List.of(process), false);
        EventQuery.Answers answers = EventQuery.ask(
                run, new ServiceSelector(false, List.of(process.resolve(run, false)), List.of(), List.of()));
        answers.events().forEach((service, events) -> {
            Inventory.Place place = new Inventory.Place("pid " + service.info().pid(), "");
            events.forEach(event -> inventory.add(listed(event), place));
        });
        return answers;
    }

    private static ListedEvent listed(DefinedEvent event) {
        List<ListedEvent.Component> probesOnly =
                event.probesOnly().stream().map(ProcessEvents::component).toList();
        return ListedEvent.tracepoint(event.type(), event.recordClass(), event.resultClass(), probesOnly)
                .withThreshold(
                        event.thresholdNs() == RecordedType.NO_THRESHOLD
                                ? null
                                : Duration.ofNanos(event.thresholdNs()));
    }

    /** A generic type may have spaces of its own. */
    private static ListedEvent.Component component(String typeAndName) {
        int space = typeAndName.lastIndexOf(' ');
        return new ListedEvent.Component(
                typeAndName.substring(space + 1), typeAndName.substring(0, Math.max(0, space)));
    }
}
