package dev.ringmark.example.bookshop;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;

/** Serves on a free port of the loopback address, and has customers come from a second process. Both end by themselves. */
public final class Bookshop {
    private static final int DEFAULT_SECONDS = 300;

    /** Held, or its level would be forgotten. */
    private static final Logger TOMCAT_LOG = Logger.getLogger("org.apache");

    private Bookshop() {}

    public static void main(String[] arguments)
            throws IOException, SQLException, LifecycleException, InterruptedException {
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("\\d{1,6}"))) {
            System.err.println("usage: java -jar bookshop.jar [SECONDS]");
            System.exit(2);
        }
        String seconds = arguments.length == 0 ? Integer.toString(DEFAULT_SECONDS) : arguments[0];
        TOMCAT_LOG.setLevel(Level.SEVERE);
        Ledger ledger = new Ledger();
        Tomcat tomcat = serve(new Catalog(), ledger);
        ledger.startAuditor();
        String port = Integer.toString(tomcat.getConnector().getLocalPort());
        System.out.println("bookshop: process " + ProcessHandle.current().pid() + " serves port " + port + " for "
                + seconds + " s");
        Process customers = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Customers.class.getName(),
                        port,
                        seconds)
                .inheritIO()
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(customers::destroy));
        int status = customers.waitFor();
        tomcat.stop();
        System.exit(status);
    }

    private static Tomcat serve(Catalog catalog, Ledger ledger) throws IOException, LifecycleException {
        File base = Files.createTempDirectory("bookshop").toFile();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ExpandWar.delete(base)));
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(base.getPath());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Map<String, Page.Content> pages = Map.of(
                "book", catalog::titleOf,
                "search", catalog::titlesLike,
                "order", book -> ledger.charge(catalog.titleOf(book)));
        pages.forEach((name, content) -> {
            Tomcat.addServlet(context, name, new Page(content)).addMapping("/" + name);
        });
        tomcat.start();
        return tomcat;
    }
}
