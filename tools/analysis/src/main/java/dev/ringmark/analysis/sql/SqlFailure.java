package dev.ringmark.analysis.sql;

import java.sql.SQLException;

/**
 * A query is wrong, or the database cannot do its work. The message is for the user, may have several lines, and is not
 * escaped.
 */
public final class SqlFailure extends Exception {
    private static final long serialVersionUID = 1;

    /** The driver puts this line before the real error. */
    private static final String WRAPPER = "unsuccessful or closed pending query result\nError: ";

    SqlFailure(String message) {
        super(message);
    }

    SqlFailure(SQLException cause) {
        this(cause, "");
    }

    SqlFailure(SQLException cause, String advice) {
        super((explain(String.valueOf(cause.getMessage())) + "\n" + advice).strip(), cause);
    }

    /** DuckDB's advice is to change settings that are locked, or to install extensions. */
    private static String explain(String reported) {
        int wrapper = reported.indexOf(WRAPPER);
        String message = (wrapper < 0 ? reported : reported.substring(wrapper + WRAPPER.length())).strip();
        String firstLine = message.lines().findFirst().orElse("");
        String noExtensions = "Ringmark loads no DuckDB extensions, and uses no network";
        if (message.contains("Failed to create directory \"" + Database.NOT_A_DIRECTORY)) {
            return noExtensions;
        }
        if (message.contains("\nINSTALL ") || message.contains("Loading external extensions is disabled")) {
            return firstLine + "\n" + noExtensions;
        }
        if (message.contains("Out of Memory Error")) {
            return firstLine + "\nraise --memory, or select fewer events";
        }
        if (message.startsWith("Catalog Error: Table with name")) {
            return message + "\n--tables lists the tables";
        }
        return message;
    }
}
