package dev.ringmark.daemon.config;

import java.io.IOException;
import java.nio.file.Path;

/** An error in a config file. The message names the file, the line and the cause. */
public final class ConfigException extends IOException {
    private static final long serialVersionUID = 1;

    public ConfigException(Path file, int line, String cause) {
        super(file + ":" + line + ": " + cause);
    }
}
