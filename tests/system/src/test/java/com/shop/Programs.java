package com.shop;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.ProtectionDomain;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Services that the agent is tried on. Only {@link WithMarkers} uses Ringmark. */
public final class Programs {
    public static final String RESULTS = "6 sold out 10.5 4 0";

    private Programs() {}

    public static final class Once {
        public static void main(String[] args) {
            Program.report("results", Cart.shop());
        }
    }

    /** Shops once at the start, and once after each of the pauses that its arguments name. */
    public static final class Pausing {
        public static void main(String[] args) throws IOException {
            Program.report("results", Cart.shop());
            for (String pause : args) {
                Program.pause(pause);
                Program.report("results", Cart.shop());
                Program.report("woven " + pause, Spy.woven);
            }
        }
    }

    /** An agent of the test's own, which sees a class's code as the JVM has it now. */
    public static final class Spy implements ClassFileTransformer {
        static volatile boolean woven;

        /** An agent that is loaded last sees what the earlier ones make, whoever asks for the change. */
        public static void agentmain(String arguments, Instrumentation instrumentation) throws Exception {
            instrumentation.addTransformer(new Spy(), true);
            instrumentation.retransformClasses(Cart.class);
        }

        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
            if (type == Cart.class) {
                woven = new String(file, StandardCharsets.ISO_8859_1).contains("RingmarkProbe");
            }
            return null;
        }
    }

    public static final class WithMarkers {
        static final Marker VISIT = Marker.define("shop:visit", "");

        public static void main(String[] args) throws Exception {
            VISIT.span().run(Cart::shop);
        }
    }

    /** Shops in two loaders that see nothing of each other, or of the class path. */
    public static final class Isolated {
        public static void main(String[] args) throws Exception {
            URL classes = Cart.class.getProtectionDomain().getCodeSource().getLocation();
            for (int i = 0; i < 2; i++) {
                try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
                    loader.loadClass(Once.class.getName())
                            .getMethod("main", String[].class)
                            .invoke(null, (Object) args);
                }
            }
        }
    }

    public static final class Talking {
        public static void main(String[] args) throws IOException {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                client.getOutputStream().write(new byte[5]);
                Program.report("port", server.getLocalPort());
            }
            Files.writeString(Path.of("receipt"), Cart.shop());
        }
    }

    public static final class Overflowing {
        static int depth;

        static void descend() {
            if (++depth > 0) {
                descend();
            }
        }

        public static void main(String[] args) {
            try {
                descend();
            } catch (StackOverflowError expected) {
                Program.report("depth", depth);
            }
            Program.report("results", Cart.shop());
        }
    }

    /** Waits in each way once, in a method of that name, and then ends at once. */
    public static final class Waiting {
        static final long WAIT_MS = 60;
        private static final Object LOCK = new Object();

        static void sleep() throws InterruptedException {
            Thread.sleep(WAIT_MS);
        }

        static void park() {
            LockSupport.parkNanos(LOCK, TimeUnit.MILLISECONDS.toNanos(WAIT_MS));
        }

        static void collect() {
            System.gc();
        }

        static void lock() {
            synchronized (LOCK) {
                LOCK.notifyAll();
            }
        }

        static void read(Socket socket) throws IOException {
            Program.report("read", socket.getInputStream().read());
        }

        static void force(FileChannel file) throws IOException {
            file.force(true);
        }

        public static void main(String[] args) throws Exception {
            for (String pause : args) {
                Program.pause(pause);
            }
            sleep();
            park();
            collect();
            contend();
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                Socket served = server.accept();
                Thread reader = Thread.currentThread();
                new Thread(() -> closeWhileReading(served, reader)).start();
                read(client);
                Program.report("port", server.getLocalPort());
            }
            try (FileChannel file =
                    FileChannel.open(Path.of("ledger"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                force(file);
            }
            for (String pause : args) {
                Program.pause(pause + "-done");
            }
        }

        private static void contend() throws InterruptedException {
            Thread main = Thread.currentThread();
            CountDownLatch held = new CountDownLatch(1);
            Thread holder = new Thread(() -> hold(held, main), "holder");
            holder.start();
            held.await();
            lock();
            holder.join();
        }

        static void hold(CountDownLatch held, Thread waiter) {
            synchronized (LOCK) {
                held.countDown();
                while (waiter.getState() != Thread.State.BLOCKED) {
                    Thread.onSpinWait();
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5 * WAIT_MS));
            }
        }

        private static void closeWhileReading(Socket socket, Thread reader) {
            while (Stream.of(reader.getStackTrace())
                    .noneMatch(frame -> frame.getMethodName().equals("implRead"))) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WAIT_MS));
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
