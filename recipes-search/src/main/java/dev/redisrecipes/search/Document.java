package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@link SearchIndex#put} indexes. Each method sets one thing, in place of any earlier value
 * of that name, and returns this document. It is not thread-safe.
 */
public final class Document {
  private static final int MOST_FIELDS = 64;

  final SortedMap<String, String> texts = new TreeMap<>();
  final Attributes attributes = new Attributes();
  private final String id;
  private @Nullable Function<Backend, byte[]> value;

  private Document(String id) {
    this.id = Limits.name(id, "document's id");
  }

  public static Document of(String id) {
    return new Document(id);
  }

  public String id() {
    return id;
  }

  /** A field whose words are searched. The text itself is not stored. */
  @CanIgnoreReturnValue
  public Document text(String field, String text) {
    texts.put(
        Limits.name(field, "field's name"),
        requireNonNull(text, () -> "The text of " + field + " is null"));
    return this;
  }

  /**
   * A number to filter and sort by, up to 2<sup>53</sup> either side of zero so that it stays
   * exact.
   */
  @CanIgnoreReturnValue
  public Document number(String name, long number) {
    attributes.number(name, number);
    return this;
  }

  /** A finite number to filter and sort by. */
  @CanIgnoreReturnValue
  public Document number(String name, double number) {
    attributes.number(name, number);
    return this;
  }

  /** Values to filter and count by. They are compared exactly as they are written. */
  @CanIgnoreReturnValue
  public Document tag(String name, String... values) {
    return tag(name, Arrays.asList(values));
  }

  /** See {@link #tag(String, String...)}. */
  @CanIgnoreReturnValue
  public Document tag(String name, Collection<String> values) {
    attributes.tags(name, values);
    return this;
  }

  /** A string to sort by, whole, and regardless of case and accents. */
  @CanIgnoreReturnValue
  public Document sortString(String name, String string) {
    attributes.sortString(name, string);
    return this;
  }

  /** Stores text that comes back with the hit. */
  @CanIgnoreReturnValue
  public Document value(String text) {
    return value(text, Codec.text());
  }

  /** Stores a value that comes back with the hit. */
  @CanIgnoreReturnValue
  public <T> Document value(T stored, Class<T> type) {
    value = backend -> Payloads.encode(backend.codec(type), stored);
    return this;
  }

  /** Stores a value that comes back with the hit. */
  @CanIgnoreReturnValue
  public <T> Document value(T stored, Codec<T> codec) {
    value = backend -> Payloads.encode(codec, stored);
    return this;
  }

  /** Checks the limits, and encodes the value. */
  Draft draft(Backend backend) {
    long characters = 0;
    for (String text : texts.values()) {
      characters += text.length();
    }
    checkArgument(
        characters <= Limits.MAX_VALUE_BYTES,
        "The document %s has %s characters of text, but the limit is %s",
        id,
        characters,
        Limits.MAX_VALUE_BYTES);
    checkArgument(
        texts.size() <= MOST_FIELDS,
        "The document %s has %s text fields, but the limit is %s",
        id,
        texts.size(),
        MOST_FIELDS);
    attributes.checkSize(id);
    return new Draft(
        this, Optional.ofNullable(value).map(encoder -> encoder.apply(backend)), characters);
  }

  /** A document that is fit to be sent. */
  record Draft(Document document, Optional<byte[]> value, long characters) {
    String id() {
      return document.id;
    }

    long bytes() {
      return characters + value.map(bytes -> bytes.length).orElse(0);
    }
  }
}
