package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes CTF 2 metadata briefly: with single quotes, and with helpers for the usual classes. */
final class Ctf2Text {
    static final String PREAMBLE = "{'type':'preamble','version':2}";
    static final String STREAM = "{'type':'data-stream-class'}";

    private Ctf2Text() {}

    static byte[] fragments(String... fragments) {
        return ("\036" + String.join("\n\036", fragments)).replace('\'', '"').getBytes(UTF_8);
    }

    static String unsigned(int bits, String... roles) {
        String quoted = Stream.of(roles).map(role -> "'" + role + "'").collect(joining(","));
        return "{'type':'fixed-length-unsigned-integer','byte-order':'little-endian','length':" + bits + ",'roles':["
                + quoted + "]}";
    }

    /** Takes each member's name and then its class. */
    static String struct(String... members) {
        return IntStream.range(0, members.length / 2)
                .mapToObj(i -> "{'name':'" + members[2 * i] + "','field-class':" + members[2 * i + 1] + "}")
                .collect(joining(",", "{'type':'structure','member-classes':[", "]}"));
    }

    /** Each option is chosen by its position. */
    static String variant(String selector, String... options) {
        return IntStream.range(0, options.length)
                .mapToObj(i -> "{'selector-field-ranges':[[" + i + "," + i + "]],'field-class':" + options[i] + "}")
                .collect(joining(
                        ",",
                        "{'type':'variant','selector-field-location':{'path':[" + selector + "]},'options':[",
                        "]}"));
    }

    static String blob(String location) {
        return "{'type':'dynamic-length-blob','length-field-location':{" + location + "}}";
    }

    static String event(int id, String payload) {
        return "{'type':'event-record-class','id':" + id + ",'payload-field-class':" + payload + "}";
    }
}
