package dev.ringmark.analysis.text;

import java.util.ArrayList;
import java.util.List;

/** Columns that are aligned to the right. The last is not padded, so its length and script do not matter. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        add(headings);
    }

    /** Only the last cell may hold traced text. */
    public void add(String... cells) {
        String[] escaped = cells.clone();
        escaped[cells.length - 1] = Escapes.forTerminal(cells[cells.length - 1]);
        addEscaped(escaped);
    }

    /** For a last cell that is already escaped for a terminal. */
    public void addEscaped(String... cells) {
        rows.add(List.of(cells));
    }

    /** Appends the table, and a note if it has fewer than {@code total} rows. */
    public void appendTo(StringBuilder text, int total) {
        int[] widths = new int[rows.get(0).size() - 1];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                text.append(" ".repeat(widths[i] - row.get(i).length()) + row.get(i) + "  ");
            }
            text.append(row.get(widths.length)).append('\n');
        }
        int more = total - (rows.size() - 1);
        if (more > 0) {
            text.append(more(more)).append('\n');
        }
    }

    /** The note on rows that are left out. */
    public static String more(int rows) {
        return "(" + Labels.count(rows) + " more; --format json lists all)";
    }
}
