package dev.redisrecipes.records;

import dev.redisrecipes.CodecException;
import java.util.function.Supplier;

/** A record as it was read, with its id and version. */
public final class Stored<T> {
  private final String id;
  private final long version;
  private final Supplier<T> decoder;

  Stored(String id, long version, Supplier<T> decoder) {
    this.id = id;
    this.version = version;
    this.decoder = decoder;
  }

  public String id() {
    return id;
  }

  /** Rises with every write, also when the id is removed and used again. */
  public long version() {
    return version;
  }

  /**
   * Decodes the record, so that one that no longer decodes spoils no other of its page.
   *
   * @throws CodecException if it no longer decodes
   */
  public T value() {
    return decoder.get();
  }

  @Override
  public String toString() {
    return id + " at version " + version;
  }
}
