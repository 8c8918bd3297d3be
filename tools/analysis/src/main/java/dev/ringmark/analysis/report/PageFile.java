package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;

/** Writes a page with its data compressed, if that fits. */
final class PageFile {
    /** What compresses well must still fit a browser's memory, and be parsed in a moment. */
    private static final int MAX_JSON_BYTES = 64 << 20;

    private static final int BUFFER_BYTES = 64 << 10;

    private PageFile() {}

    /** Returns false, and has written nothing, if it does not fit. That cannot be known without trying. */
    static boolean write(PageTemplate page, Json.Writer<JsonGenerator> data, int maxBytes, OutputStream out)
            throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        int room = maxBytes - page.beforeData().length - page.afterData().length;
        try (OutputStream zipped = new GZIPOutputStream(new Bounded(packed, room / 4 * 3L), BUFFER_BYTES)) {
            JsonGenerator json = new JsonFactory().createGenerator(new Bounded(zipped, MAX_JSON_BYTES));
            data.write(json);
            json.close();
        } catch (Full e) {
            return false;
        }
        out.write(page.beforeData());
        out.write(Base64.getEncoder().encode(packed.toByteArray()));
        out.write(page.afterData());
        out.flush();
        return true;
    }

    private static final class Full extends IOException {
        private static final long serialVersionUID = 1;
    }

    private static final class Bounded extends FilterOutputStream {
        private long room;

        Bounded(OutputStream out, long room) {
            super(out);
            this.room = room;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            room -= length;
            if (room < 0) {
                throw new Full();
            }
            out.write(bytes, offset, length);
        }
    }
}
