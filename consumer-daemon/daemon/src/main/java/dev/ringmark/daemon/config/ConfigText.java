package dev.ringmark.daemon.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;

/** The lines of a config file, however an editor saved them. */
final class ConfigText {
    private static final int MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private ConfigText() {}

    static List<String> linesOf(Path file) throws IOException {
        String text = textOf(file);
        // UTF-8 needs no byte order mark, but editors add one, and concatenated files have more further down.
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

    /** Unlike {@link String#strip}, it also removes the no-break spaces that come with text from a web page. */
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

    private static String textOf(Path file) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = Charsets.toCharset(in.getBOMCharsetName(), UTF_8);
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(MAX_BYTES + 1));
            if (bytes.remaining() > MAX_BYTES) {
                throw new IOException("it is larger than " + ByteSizes.format(MAX_BYTES));
            }
            try {
                return charset.newDecoder().decode(bytes).toString();
            } catch (CharacterCodingException e) {
                int line = (int) (charset.decode(bytes.flip()) + "?").lines().count();
                throw new ConfigException(file, line, "this is not " + charset + " text; save the file as UTF-8");
            }
        } catch (ConfigException e) {
            throw e;
        } catch (IOException e) {
            String cause = PrivateFiles.describe(e);
            throw new IOException(
                    "cannot read the config file " + (cause.startsWith(file.toString()) ? "" : file + ": ") + cause, e);
        }
    }
}
