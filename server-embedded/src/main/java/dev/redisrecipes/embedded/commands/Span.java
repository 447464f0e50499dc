package dev.redisrecipes.embedded.commands;

/** The positions from {@code from} up to but not including {@code to}. */
record Span(long from, long to) {
  /** Reads Redis's inclusive indexes, where a negative one counts from the end. */
  static Span of(long start, long stop, long size) {
    long from = Math.min(size, Math.max(0, start < 0 ? size + start : start));
    long to = Math.min(size - 1, stop < 0 ? size + stop : stop) + 1;
    return new Span(from, Math.max(from, to));
  }

  /** The same for a string, where a stop before the beginning means the first position. */
  static Span inString(long start, long stop, long size) {
    return start < 0 && stop < 0 && start > stop
        ? new Span(0, 0)
        : of(start, Math.max(stop, -size), size);
  }

  long length() {
    return to - from;
  }
}
