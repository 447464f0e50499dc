package dev.redisrecipes.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Draws the rates of the manual's tables, so that each figure is written down once. */
final class Chart {
  private static final Pattern RATIO = Pattern.compile("\\**(\\d+(?:\\.\\d+)?)\\**(×.*)?");
  private static final int LEFT = 400;
  private static final int WIDTH = 520;
  private static final int LINE = 20;
  private static final double LEAST = 1 / 16.0;
  private static final double MOST = 16;

  private final StringBuilder shapes = new StringBuilder();
  private int lines;

  private Chart() {}

  static String of(List<String> page) {
    List<Map<String, String>> rows = rows(page);
    Chart chart = new Chart();
    chart.heading("Against the best peer");
    for (Map<String, String> row : rows) {
      OptionalDouble ratio = ratio(row.get("ratio"));
      OptionalDouble target = ratio(row.get("target"));
      if (ratio.isPresent()
          && target.isPresent()
          && row.getOrDefault("per second", "").matches("[\\d,]+")) {
        String label =
            row.get("scenario")
                + ": "
                + requireNonNull(row.get("work"))
                + (row.containsKey("threads") ? "; threads: " + row.get("threads") : "");
        chart.line(label, DoubleStream.of(ratio.getAsDouble()), target.getAsDouble());
      }
    }
    chart.heading("Every call, against bare Jedis");
    List<Map<String, String>> calls =
        rows.stream().filter(row -> row.containsKey("bare Jedis")).toList();
    for (String column : Iterables.skip(calls.get(0).keySet(), 2)) {
      chart.line(
          column,
          calls.stream().flatMapToDouble(row -> ratio(row.get(column)).stream()),
          column.startsWith("64") && !column.contains("ms") ? 1.5 : 0.9);
    }
    return chart.toSvg();
  }

  private static List<Map<String, String>> rows(List<String> page) {
    List<Map<String, String>> rows = new ArrayList<>();
    List<String> header = List.of();
    for (String line : page) {
      List<String> cells = Splitter.on('|').trimResults().splitToList(line.replace("`", ""));
      if (!line.startsWith("|")) {
        header = List.of();
      } else if (header.isEmpty()) {
        header = cells;
      } else if (!line.startsWith("| ---")) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 1; i < header.size() - 1; i++) {
          row.put(header.get(i), cells.get(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static OptionalDouble ratio(@Nullable String cell) {
    Matcher number = RATIO.matcher(requireNonNullElse(cell, ""));
    return number.matches()
        ? OptionalDouble.of(Double.parseDouble(number.group(1)))
        : OptionalDouble.empty();
  }

  private void heading(String text) {
    lines++;
    draw("<text x='10' y='%d' font-weight='bold'>%s</text>", ++lines * LINE + 4, text);
  }

  private void line(String label, DoubleStream ratios, double target) {
    int y = ++lines * LINE;
    double[] all = ratios.toArray();
    draw(
        "<text x='%d' y='%d' text-anchor='end'>%s</text>",
        LEFT - 12, y + 4, XmlEscapers.xmlContentEscaper().escape(Ascii.truncate(label, 60, "…")));
    for (double ratio : all) {
      draw(
          "<circle cx='%d' cy='%d' r='5' fill='%s' opacity='%s'/>",
          x(ratio), y, ratio < target ? "#d55e00" : "#0072b2", all.length > 1 ? "0.2" : "1");
    }
    draw("<path d='M%d %dv16' stroke='black' stroke-width='2'/>", x(target), y - 8);
  }

  private String toSvg() {
    String marks = shapes.toString();
    shapes.setLength(0);
    int height = (lines + 3) * LINE;
    draw(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif'"
            + " font-size='12'>",
        LEFT + WIDTH + 30, height);
    draw("<rect width='100%%' height='100%%' fill='white'/>");
    for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
      draw(
          "<path d='M%d %dV%d' stroke='%s'/>",
          x(ratio), LINE + 6, height - 2 * LINE, ratio == 1 ? "#888" : "#e4e4e4");
      draw(
          "<text x='%d' y='%d' text-anchor='middle'>%s×</text>",
          x(ratio), LINE, ratio < 1 ? "1/" + Math.round(1 / ratio) : "" + Math.round(ratio));
    }
    draw(
        "<text x='%d' y='%d'>A bar is the target. Blue meets it, and orange misses it.</text>",
        LEFT, height - LINE);
    return shapes + marks + "</svg>\n";
  }

  @FormatMethod
  private void draw(String shape, Object... values) {
    shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
  }

  private static long x(double ratio) {
    return LEFT
        + Math.round(
            WIDTH
                * Math.log(Math.max(LEAST, Math.min(MOST, ratio)) / LEAST)
                / Math.log(MOST / LEAST));
  }
}
