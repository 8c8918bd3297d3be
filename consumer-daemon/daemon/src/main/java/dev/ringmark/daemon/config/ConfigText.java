package dev.ringmark.daemon.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The lines of a config file, however an editor saved them. */
final class ConfigText {
    private static final int MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private ConfigText() {}

    static List<String> linesOf(Path file) throws IOException {
        byte[] bytes = bytesOf(file);
        boolean wide = bytes.length >= 2
                && ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)
                        || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF));
        Charset charset = wide ? UTF_16 : UTF_8;
        CharBuffer chars = CharBuffer.allocate(bytes.length);
        boolean wrong =
                charset.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true).isError();
        String text = chars.flip().toString();
        if (wrong) {
            throw new ConfigException(
                    file,
                    (int) (text + "?").lines().count(),
                    "this is not " + charset + " text; save the file as UTF-8");
        }
        // Files that were joined have a mark further down too.
        List<String> lines = text.lines()
                .map(line -> line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line)
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
                throw new ConfigException(file, i + 1, "the line has a control character; save the file as UTF-8 text");
            }
        }
        return lines;
    }

    /** Unlike {@link String#strip}, it takes the no-break spaces that come with text from a web page. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    static boolean isSpace(char c) {
        return c == '\t' || Character.isSpaceChar(c);
    }

    private static byte[] bytesOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it is larger than " + ByteSizes.format(MAX_BYTES));
            }
            return bytes;
        } catch (IOException e) {
            String cause = PrivateFiles.describe(e);
            throw new IOException(
                    "cannot read the config file " + (cause.startsWith(file.toString()) ? "" : file + ": ") + cause, e);
        }
    }
}
