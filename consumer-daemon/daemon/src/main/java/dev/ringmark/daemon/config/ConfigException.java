package dev.ringmark.daemon.config;

import java.io.IOException;
import java.nio.file.Path;

/** Something in a config file that cannot be followed. The message names the file, the line and the cause. */
public final class ConfigException extends IOException {
    private static final long serialVersionUID = 1;

    public ConfigException(Path file, int line, String cause) {
        super(file + ":" + line + ": " + cause);
    }
}
