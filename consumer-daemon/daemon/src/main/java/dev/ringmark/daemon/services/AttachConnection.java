package dev.ringmark.daemon.services;

import java.io.Closeable;
import java.io.IOException;
import java.util.Properties;

/** The commands of the attach protocol that loading an agent needs. */
interface AttachConnection extends Closeable {
    Properties systemProperties() throws IOException;

    /** Returns once the agent's entry point has. The path is as the JVM sees it. */
    void loadAgent(String jar, String arguments) throws IOException;
}
