package dev.ringmark.spi;

import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/** The service that gives markers something to do. */
public interface Recorder {
    /** Returns a site from {@link MarkCall#newSite}, whose target the recorder changes as recordings come and go. */
    MutableCallSite defineMarker(@Nullable String name, @Nullable String format);
}
