package dev.redisrecipes.search;

import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Payloads;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A hit's value. It is decoded on request, so one that no longer decodes spoils no search. */
public final class StoredValue {
  private final Backend backend;
  private final String id;
  private final byte[] bytes;

  StoredValue(Backend backend, String id, byte[] bytes) {
    this.backend = backend;
    this.id = id;
    this.bytes = bytes;
  }

  public <T> T as(Class<T> type) {
    return as(backend.codec(type));
  }

  public <T> T as(Codec<T> codec) {
    return Payloads.decode(codec, bytes.clone(), () -> "the value of the document " + id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredValue that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return bytes.length + " bytes";
  }
}
