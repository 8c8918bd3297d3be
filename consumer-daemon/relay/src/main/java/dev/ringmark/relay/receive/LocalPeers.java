package dev.ringmark.relay.receive;

import dev.ringmark.os.Platform;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Finds which user owns the other end of a loopback connection, from the kernel's socket tables. */
final class LocalPeers {
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int USER = 7;
    private static final int INODE = 9;

    private LocalPeers() {}

    /** Also false if that cannot be determined. */
    static boolean isThisUser(Socket accepted) throws IOException {
        List<String> here = formsOf(accepted.getLocalAddress(), accepted.getLocalPort());
        List<String> there = formsOf(accepted.getInetAddress(), accepted.getPort());
        for (String table : List.of("/proc/net/tcp6", "/proc/net/tcp")) {
            for (String line : Files.exists(Path.of(table)) ? Files.readAllLines(Path.of(table)) : List.<String>of()) {
                String[] columns = line.strip().split(" +", -1);
                // A socket that its process has closed has no inode, and shows as root's.
                if (there.contains(columns[LOCAL]) && here.contains(columns[REMOTE]) && !columns[INODE].equals("0")) {
                    return columns[USER].equals(Long.toString(Platform.userId()));
                }
            }
        }
        return false;
    }

    /** An IPv4 address is mapped to IPv6 in a socket of that family. */
    private static List<String> formsOf(InetAddress address, int port) {
        byte[] plain = address.getAddress();
        byte[] mapped = ByteBuffer.allocate(16)
                .putInt(8, 0xFFFF)
                .put(16 - plain.length, plain)
                .array();
        return List.of(asInTable(plain, port), asInTable(mapped, port));
    }

    private static String asInTable(byte[] address, int port) {
        HexFormat hex = HexFormat.of().withUpperCase();
        StringBuilder text = new StringBuilder();
        for (ByteBuffer words = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()); words.hasRemaining(); ) {
            text.append(hex.toHexDigits(words.getInt()));
        }
        return text + ":" + hex.toHexDigits((short) port);
    }
}
