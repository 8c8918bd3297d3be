package dev.ringmark.daemon.services;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Properties;

/** Attaches with the JDK's own client, on systems without {@code /proc}. Only this class needs {@code jdk.attach}. */
final class JdkAttachConnection implements AttachConnection {
    private final VirtualMachine jvm;

    JdkAttachConnection(long pid) throws IOException {
        try {
            jvm = VirtualMachine.attach(Long.toString(pid));
        } catch (AttachNotSupportedException e) {
            throw withAdvice(e);
        }
    }

    /** Whether it is a JVM of this user that has started and allows attaching. */
    static boolean isListed(long pid) {
        return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
    }

    @Override
    public Properties systemProperties() throws IOException {
        return jvm.getSystemProperties();
    }

    @Override
    public void loadAgent(String jar, String arguments) throws IOException {
        try {
            jvm.loadAgent(jar, arguments);
        } catch (AgentLoadException | AgentInitializationException e) {
            throw withAdvice(e);
        }
    }

    @Override
    public void close() throws IOException {
        jvm.detach();
    }

    private static IOException withAdvice(Exception e) {
        return new IOException(String.valueOf(e.getMessage()).strip() + "; " + TargetJvm.RESIDENT_ADVICE, e);
    }
}
