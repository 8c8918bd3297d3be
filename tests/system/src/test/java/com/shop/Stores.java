package com.shop;

import dev.ringmark.system.support.Program;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** The ways in which a class comes to implement a method. Each call's key says which one it takes. */
public final class Stores {
    interface Source<T> {
        T read(String key);
    }

    interface Store extends Source<String> {
        int size();

        default String twice(String key) {
            return read(key + " 1") + read(key + " 2");
        }
    }

    static class Plain implements Store {
        @Override
        public String read(String key) {
            if (key.equals("missing")) {
                throw new IllegalStateException(key);
            }
            return key;
        }

        @Override
        public int size() {
            return 1;
        }

        Unused unused(Unused unused) {
            return unused;
        }
    }

    static final class Overriding extends Plain {
        @Override
        public String read(String key) {
            return super.read(key);
        }
    }

    record Wrapper(Store wrapped) implements Store {
        @Override
        public String read(String key) {
            return wrapped.read(key);
        }

        @Override
        public int size() {
            return wrapped.size();
        }
    }

    /** Has the methods, but is no store. */
    static class Table {
        public String read(String key) {
            return key;
        }

        public int size() {
            return 2;
        }
    }

    static final class TableStore extends Table implements Store {}

    static final class ListStore extends ArrayList<String> implements Store {
        private static final long serialVersionUID = 1;

        @Override
        public String read(String key) {
            return key;
        }
    }

    abstract static class Job {
        abstract void work(String key);

        void prepare() {}
    }

    static final class Export extends Job {
        @Override
        void work(String key) {
            prepare();
        }

        @Override
        void prepare() {}
    }

    static final class Unused {}

    /** Is loaded, and never initialized. */
    static final class Dormant extends Plain {
        static {
            Program.report("initialized", true);
        }

        @Override
        public int size() {
            return 3;
        }
    }

    interface Unimplemented {
        void execute();

        default void executeLater() {}
    }

    interface Listener {
        void hear();
    }

    private Stores() {}

    /** Loads some of the classes, pauses as its arguments say, and then uses all of them. */
    public static void main(String[] args) throws Exception {
        List<String> filesRead = new CopyOnWriteArrayList<>();
        URL classes = Stores.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader unrelated = new URLClassLoader(new URL[] {classes}, null) {
            @Override
            public InputStream getResourceAsStream(String name) {
                filesRead.add(name);
                return super.getResourceAsStream(name);
            }
        }) {
            unrelated.loadClass("com.shop.Cart");
            Listener listener = () -> {};
            listener.hear();
            Table table = new Table();
            Plain plain = new Plain();
            Program.report("loaded", List.of(Dormant.class, Unimplemented.class));
            for (String pause : args) {
                Program.pause(pause);
            }
            Calls.make(plain, table);
            Program.report("files", filesRead);
        }
    }

    /** A class of its own, since verifying it loads the implementations. */
    private static final class Calls {
        static void make(Plain plain, Table table) {
            Source<String> source = plain;
            source.read("bridged");
            plain.read("direct");
            new Overriding().read("overriding");
            Store wrapped = new Wrapper(new Wrapper(plain));
            try {
                wrapped.read("missing");
            } catch (IllegalStateException expected) {
                wrapped.read("wrapped");
            }
            wrapped.twice("default");
            Store proxy = (Store) Proxy.newProxyInstance(
                    Store.class.getClassLoader(),
                    new Class<?>[] {Store.class},
                    (self, method, arguments) -> method.invoke(plain, arguments));
            proxy.read("proxied");
            new TableStore().read("inherited");
            table.read("no store");
            Program.report("sizes", new TableStore().size() + table.size() + new ListStore().size() + wrapped.size());
            new Export().work("abstract");
            Checksum sum = new CRC32();
            sum.reset();
        }
    }
}
