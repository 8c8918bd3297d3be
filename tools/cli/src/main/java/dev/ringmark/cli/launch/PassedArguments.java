package dev.ringmark.cli.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.os.OperatingSystem;
import dev.ringmark.os.Platform;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A command's arguments on their way from one JVM to the next. They are URL-encoded, since Java passes on nothing but ASCII
 * in an ASCII locale, and {@code java.exe} would take quotation marks away and expand wildcards.
 */
final class PassedArguments {
    private PassedArguments() {}

    /** That is also what a locale that is not installed gives. */
    static boolean isLocaleAscii() {
        return "ANSI_X3.4-1968".equals(System.getProperty("sun.jnu.encoding"));
    }

    static List<String> encode(List<String> args) {
        return (isLocaleAscii() ? asUtf8(args) : args)
                .stream()
                        .map(PassedArguments::withReachableDescriptor)
                        .map(arg -> URLEncoder.encode(arg, UTF_8).replace("*", "%2A"))
                        .toList();
    }

    static String[] decode(String[] args) {
        return Arrays.stream(args).map(arg -> URLDecoder.decode(arg, UTF_8)).toArray(String[]::new);
    }

    /** Reads the bytes again that this JVM has decoded as ASCII. */
    private static List<String> asUtf8(List<String> args) {
        try {
            String line = Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1);
            List<String> words = List.of(line.split("\0", -1));
            // Each word ends with a zero, so the last is empty.
            List<String> last = words.subList(Math.max(0, words.size() - 1 - args.size()), words.size() - 1);
            // They differ if the arguments came from an @file.
            return decoded(last, US_ASCII).equals(args) ? decoded(last, UTF_8) : args;
        } catch (IOException noProc) {
            return args;
        }
    }

    private static List<String> decoded(List<String> bytes, Charset charset) {
        return bytes.stream()
                .map(word -> new String(word.getBytes(ISO_8859_1), charset))
                .toList();
    }

    /** A child inherits only the three standard descriptors, and not that of a shell's {@code <(...)}. */
    private static String withReachableDescriptor(String arg) {
        return OperatingSystem.CURRENT == OperatingSystem.LINUX
                ? arg.replaceFirst(
                        "^(--[\\w-]+=)?/(?:dev|proc/self)/fd/(?=([3-9]|\\d\\d+)$)",
                        "$1/proc/" + Platform.pid() + "/fd/")
                : arg;
    }
}
