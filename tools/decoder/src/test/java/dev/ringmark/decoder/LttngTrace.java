package dev.ringmark.decoder;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** Writes a trace in the manner of LTTng, with small fields. An event's value is its time, and its pid is 10 or 11. */
final class LttngTrace {
    private LttngTrace() {}

    static Path create(Path directory) throws IOException {
        Files.writeString(Files.createDirectories(directory).resolve("metadata"), """
                /* CTF 1.8 */
                typealias integer { size = 8; } := u8;
                typealias integer { size = 64; map = clock.c.value; } := time;
                trace { major = 1; minor = 8; byte_order = be; uuid = "2a6422d0-6cee-11e0-8c08-cb07d7b3a564";
                        packet.header := struct { u8 stream_instance_id; }; };
                env { tracer_name = "lttng-ust"; hostname = "host"; };
                clock { name = c; };
                stream {
                    packet.context := struct { time timestamp_begin; time timestamp_end; integer { size = 16; } packet_size;
                                               u8 packet_seq_num; u8 events_discarded; u8 cpu_id; u8 _board; };
                    event.header := struct { integer { size = 8; map = clock.c.value; } timestamp; };
                    event.context := struct { u8 _vpid; u8 _vtid; integer { size = 8; encoding = UTF8; } _procname[4]; u8 _prio; };
                };
                event { name = e; fields := struct { integer { size = 16; align = 32; } v; }; };
                """);
        return directory;
    }

    /** Appends a packet that begins at its first event and ends just after its last. */
    static void append(Path file, int sequence, int discarded, long... timesNs) throws IOException {
        ByteBuffer packet = ByteBuffer.allocate(8000);
        packet.put((byte) 0)
                .putLong(timesNs[0])
                .putLong(timesNs[timesNs.length - 1] + 1)
                .putShort((short) 0);
        packet.put(new byte[] {(byte) sequence, (byte) discarded, 3, 42});
        for (long timeNs : timesNs) {
            byte pid = (byte) (10 + timeNs % 2);
            packet.put(new byte[] {(byte) timeNs, pid, 7, 'a', (byte) ('a' + pid), 0, 'x', 20});
            packet.position((packet.position() + 3) & ~3).putShort((short) timeNs);
        }
        packet.putShort(17, (short) (packet.position() * 8));
        Files.write(
                file,
                Arrays.copyOf(packet.array(), packet.position()),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
