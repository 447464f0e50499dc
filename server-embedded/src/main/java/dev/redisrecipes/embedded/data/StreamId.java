package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.CommandError;

/** The id of a stream's entry. Both parts are unsigned. */
public record StreamId(long millis, long sequence) implements Comparable<StreamId> {
  public static final StreamId MIN = new StreamId(0, 0);
  public static final StreamId MAX = new StreamId(-1, -1);

  /** Reads {@code ms-seq}, or {@code ms} with this sequence. */
  public static StreamId parse(String given, long missingSequence) {
    String text = given.stripLeading();
    int dash = text.indexOf('-');
    try {
      return dash < 0
          ? new StreamId(Long.parseUnsignedLong(text), missingSequence)
          : new StreamId(
              Long.parseUnsignedLong(text.substring(0, dash)),
              Long.parseUnsignedLong(text.substring(dash + 1)));
    } catch (NumberFormatException e) {
      throw new CommandError("ERR Invalid stream ID specified as stream command argument");
    }
  }

  /** The same, where {@code -} and {@code +} stand for the ends. */
  public static StreamId parseOrEnd(String text, long missingSequence) {
    return text.equals("-") ? MIN : text.equals("+") ? MAX : parse(text, missingSequence);
  }

  /** One end of a range, which a leading parenthesis excludes. */
  public static StreamId bound(String text, boolean isStart) {
    if (text.length() < 2 || !text.startsWith("(")) {
      return parseOrEnd(text, isStart ? 0 : -1);
    }
    StreamId excluded = parse(text.substring(1), isStart ? 0 : -1);
    if (excluded.equals(isStart ? MAX : MIN)) {
      throw new CommandError("ERR invalid " + (isStart ? "start" : "end") + " ID for the interval");
    }
    return isStart
        ? excluded.next()
        : new StreamId(excluded.millis - (excluded.sequence == 0 ? 1 : 0), excluded.sequence - 1);
  }

  public StreamId next() {
    return new StreamId(millis + (sequence == -1 ? 1 : 0), sequence + 1);
  }

  public boolean isAfter(StreamId other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(StreamId other) {
    return millis != other.millis
        ? Long.compareUnsigned(millis, other.millis)
        : Long.compareUnsigned(sequence, other.sequence);
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
  }
}
