package dev.redisrecipes.web;

import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** A stored value or absence, as {@code cache/entry.lua} describes it. */
final class CacheEntry {
  private static final int HEAD = 1 + Double.BYTES;

  private final byte[] bytes;

  CacheEntry(byte[] bytes) {
    this.bytes = bytes;
  }

  static CacheEntry of(long generation, Optional<byte[]> value) {
    byte[] payload = value.orElseGet(() -> new byte[0]);
    return new CacheEntry(
        ByteBuffer.allocate(HEAD + payload.length)
            .put((byte) (value.isPresent() ? 'V' : 'A'))
            .putDouble((double) generation)
            .put(payload)
            .array());
  }

  /** The entry in a reply, unless that is nothing, a claim, or from before this generation. */
  static Optional<CacheEntry> in(Reply reply, long generation) {
    byte[] bytes = reply.isNil() ? new byte[0] : reply.asBytes();
    boolean current =
        bytes.length >= HEAD
            && (bytes[0] == 'V' || bytes[0] == 'A')
            && (long) ByteBuffer.wrap(bytes).getDouble(1) >= generation;
    return current ? Optional.of(new CacheEntry(bytes)) : Optional.empty();
  }

  byte[] bytes() {
    return bytes;
  }

  boolean isAbsence() {
    return bytes[0] == 'A';
  }

  <T> Optional<T> decode(Codec<T> codec, Key key) {
    return isAbsence()
        ? Optional.empty()
        : Optional.of(
            Payloads.decode(codec, Arrays.copyOfRange(bytes, HEAD, bytes.length), key::toString));
  }
}
