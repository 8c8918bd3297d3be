package dev.ringmark.analysis.sql;

import dev.ringmark.analysis.sql.ResultColumn.Kind;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.LineBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aligned columns, as wide as the first rows need. Nothing is cut: a longer value pushes the rest of its row along. */
final class TextResult implements ResultPrinter {
    private static final int MAX_HELD_ROWS = 1000;
    private static final int MAX_HELD_CHARS = 4 << 20;
    private static final int MAX_WIDTH = 80;
    private static final int GAP = 2;

    private final LineBuffer line;
    private final List<String[]> held = new ArrayList<>();
    private List<ResultColumn> columns = List.of();
    private int[] widths = {};
    private long heldChars;
    private boolean measured;
    private boolean plan;

    TextResult(LineBuffer line) {
        this.line = line;
    }

    @Override
    public void begin(List<ResultColumn> columns) {
        this.columns = columns;
        widths = new int[columns.size()];
        plan = columns.stream().map(ResultColumn::name).toList().equals(List.of("explain_key", "explain_value"));
        if (!plan) {
            hold(columns.stream()
                    .map(column -> Escapes.forTerminal(column.name()))
                    .toArray(String[]::new));
        }
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        if (plan) {
            for (String drawn : String.valueOf(cells[1]).lines().toList()) {
                line.text(Escapes.forTerminal(drawn)).endLine();
            }
            return;
        }
        String[] shown = new String[cells.length];
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            shown[i] = cell == null ? "NULL" : columns.get(i).kind() == Kind.TEXT ? Escapes.forTerminal(cell) : cell;
        }
        if (measured) {
            write(shown);
            return;
        }
        hold(shown);
        if (held.size() > MAX_HELD_ROWS || heldChars > MAX_HELD_CHARS) {
            writeHeld();
        }
    }

    @Override
    public void end() throws IOException {
        writeHeld();
        line.flush();
    }

    private void hold(String[] cells) {
        held.add(cells);
        for (int i = 0; i < cells.length; i++) {
            heldChars += cells[i].length();
            widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(cells[i])));
        }
    }

    private void writeHeld() throws IOException {
        measured = true;
        for (String[] cells : held) {
            write(cells);
        }
        held.clear();
    }

    /** Spaces wait for what follows them, so that no line ends in padding. */
    private void write(String[] cells) throws IOException {
        int spaces = 0;
        for (int i = 0; i < cells.length; i++) {
            int padding = Math.max(0, widths[i] - width(cells[i]));
            boolean right = columns.get(i).kind() == Kind.NUMBER;
            spaces += right ? padding : 0;
            if (!cells[i].isEmpty()) {
                for (; spaces > 0; spaces--) {
                    line.ascii(' ');
                }
                line.text(cells[i]);
            }
            spaces += GAP + (right ? 0 : padding);
        }
        line.endLine();
    }

    /** In a terminal's cells. An emoji takes two, as its two chars do. */
    private static int width(String text) {
        int width = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x300 && Character.getType(c) == Character.NON_SPACING_MARK) {
                width--;
            } else if ((c >= 0x2E80 && c <= 0xA4CF) || (c >= 0xAC00 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60)) {
                // Chinese, Japanese, Korean and the full-width forms.
                width++;
            }
        }
        return width;
    }
}
