package dev.ringmark.bench;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** The cost of the reference event as SVG bars on a linear scale, one for each JDK. */
final class Chart {
    private static final List<Contender> ROWS = List.of(
            Contender.NANO_TIME,
            Contender.COUNTER,
            Contender.DEFAULT,
            Contender.JAVA,
            Contender.JFR,
            Contender.LTTNG,
            Contender.OPENTELEMETRY,
            Contender.LOG4J);
    private static final List<String> COLOURS = List.of("#1f5fa8", "#e08a1e", "#3b8f5a", "#8a4fa8");
    private static final int WIDTH = 860;
    private static final int LEFT = 270;
    private static final int LONGEST = 530;
    private static final int TOP = 48;
    private static final int BAR = 14;
    private static final int GAP = 12;

    private Chart() {}

    static String of(SortedMap<Integer, Figures> jdks) {
        double most = jdks.values().stream()
                .flatMapToDouble(figures -> ROWS.stream().mapToDouble(each -> cost(figures, each)))
                .max()
                .orElseThrow();
        int rowHeight = jdks.size() * BAR + GAP;
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' width='" + WIDTH + "' height='"
                + (TOP + ROWS.size() * rowHeight) + "' font-family='sans-serif' font-size='12'>\n"
                + "<rect width='100%' height='100%' fill='white'/>\n"
                + "<text x='12' y='24' font-size='15'>Nanoseconds a call, for an event of a long and an int</text>\n");
        for (int row = 0; row < ROWS.size(); row++) {
            svg.append("<text x='" + (LEFT - 8) + "' y='" + (TOP + row * rowHeight + (rowHeight - GAP) / 2 + 4)
                    + "' text-anchor='end'>" + ROWS.get(row).label() + "</text>\n");
        }
        int series = 0;
        for (Map.Entry<Integer, Figures> jdk : jdks.entrySet()) {
            String colour = COLOURS.get(series % COLOURS.size());
            bar(svg, WIDTH - 80 * (jdks.size() - series), 13, BAR, colour, "JDK " + jdk.getKey());
            for (int row = 0; row < ROWS.size(); row++) {
                double ns = cost(jdk.getValue(), ROWS.get(row));
                if (ns > 0) {
                    bar(
                            svg,
                            LEFT,
                            TOP + row * rowHeight + series * BAR,
                            Math.round(ns / most * LONGEST),
                            colour,
                            Report.number(ns));
                }
            }
            series++;
        }
        return svg + "</svg>\n";
    }

    private static void bar(StringBuilder svg, int x, int y, long length, String colour, String label) {
        svg.append("<rect x='" + x + "' y='" + y + "' width='" + length + "' height='" + (BAR - 1) + "' fill='" + colour
                + "'/><text x='" + (x + length + 5) + "' y='" + (y + BAR - 3) + "'>" + label + "</text>\n");
    }

    /** 0 if it was not measured. */
    private static double cost(Figures figures, Contender contender) {
        double[] rounds = figures.of("ns " + contender);
        return rounds.length == 0 ? 0 : Figures.median(rounds);
    }
}
