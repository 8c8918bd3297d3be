package dev.ringmark.system;

import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.io.IOException;
import java.util.StringJoiner;

/** Programs with an integration, and the library that it is for. */
final class Libraries {
    private Libraries() {}

    /** @param jars a pattern for the start of their names, among those of the tests' own class path */
    static Command java(Sandbox sandbox, Class<?> program, String integration, String jars)
            throws IOException, InterruptedException {
        StringJoiner classPath = new StringJoiner(File.pathSeparator)
                .add(sandbox.tool("classpath", "--with", integration)
                        .run()
                        .assertSilent()
                        .output()
                        .strip())
                .add(Product.TEST_CLASSES.toString());
        return sandbox.command(Product.java(), "-cp", classPath.add(classPath(jars)), program.getName());
    }

    /** The jars of the tests' own class path whose names start with that pattern. */
    static String classPath(String jars) {
        StringJoiner classPath = new StringJoiner(File.pathSeparator);
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (new File(entry).getName().matches("(" + jars + ").*\\.jar")) {
                classPath.add(entry);
            }
        }
        return classPath.toString();
    }
}
