package dev.redisrecipes.embedded.data;

/** What a key holds. */
public sealed interface Value
    permits StringValue, ListValue, HashValue, SetValue, SortedSetValue, StreamValue {
  /** The answer of {@code TYPE}. */
  String type();

  /** The answer of {@code OBJECT ENCODING}. It has no bearing on how the value is kept here. */
  String encoding();

  /** Changes the encoding as Redis would have after the latest change. */
  default void settleEncoding(Thresholds thresholds) {}

  /** Whether this is a collection that has lost its last item, and so its key. */
  boolean isDrained();

  Value copy();

  /** Roughly what Redis would need for it. */
  long estimatedBytes();
}
