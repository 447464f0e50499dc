package dev.redisrecipes;

/** How many keys one kind of recipe has, and Redis's estimate of their memory. */
public record Usage(long keys, long bytes) {
  public Usage plus(Usage other) {
    return new Usage(keys + other.keys, bytes + other.bytes);
  }
}
