package dev.ringmark.rundir;

import dev.ringmark.format.EventType;
import java.util.List;

/**
 * What a service had defined.
 *
 * @param declared the types that a recording selected, as it stored them
 * @param otherNames the names of the rest
 * @param notes what the agent said of them
 */
public record KnownTypes(List<EventType> declared, List<String> otherNames, List<ServiceNote> notes) {}
