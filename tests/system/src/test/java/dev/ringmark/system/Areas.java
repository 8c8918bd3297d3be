package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.util.List;
import java.util.StringJoiner;

/** A program with one event for each of four names, to select from. */
final class Areas {
    private Areas() {}

    public static void main(String[] args) {
        StringJoiner enabled = new StringJoiner(" ");
        for (String name : List.of("shop:order", "shop:order:paid", "shop:search", "db:query")) {
            Marker marker = Marker.define(name, "");
            marker.mark();
            if (marker.enabled()) {
                enabled.add(name);
            }
        }
        Program.report("enabled", enabled);
    }
}
