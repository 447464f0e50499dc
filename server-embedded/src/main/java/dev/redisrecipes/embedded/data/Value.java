package dev.redisrecipes.embedded.data;

/** What a key holds. */
public sealed interface Value permits StringValue, ListValue, HashValue, SetValue, SortedSetValue {
  /** The answer of {@code TYPE}. */
  String type();

  /** The answer of {@code OBJECT ENCODING}, judged by the present size. */
  String encoding();

  /** Whether this is a collection that has lost its last item, and so its key. */
  boolean isDrained();
}
