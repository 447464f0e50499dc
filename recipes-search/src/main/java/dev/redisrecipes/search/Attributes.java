package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedSet;
import dev.redisrecipes.spi.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers, tags and sort strings of a document. A key is a letter for the kind and then the
 * name. A value is a {@code Double}, a list of tags or a folded string, or {@link #NONE}.
 */
final class Attributes {
  /** The value of an attribute that has been removed. */
  static final Object NONE = List.of();

  private static final int MOST_BYTES = 256 << 10;
  private static final long LARGEST_EXACT = 1L << 53;

  final Map<String, Object> values = new LinkedHashMap<>();

  static String numberKey(String name) {
    return "n" + Limits.name(name, "number's name");
  }

  static String tagKey(String name) {
    return "t" + Limits.name(name, "tag's name");
  }

  static String stringKey(String name) {
    return "s" + Limits.name(name, "sort string's name");
  }

  static double finite(double value, String what) {
    checkArgument(Double.isFinite(value), "The %s must be finite, but is %s", what, value);
    return value;
  }

  void number(String name, long value) {
    number(name, (double) Limits.between(value, -LARGEST_EXACT, LARGEST_EXACT, "number " + name));
  }

  void number(String name, double value) {
    values.put(numberKey(name), finite(value, "number " + name));
  }

  void tags(String name, Collection<String> tags) {
    tags.forEach(tag -> Limits.name(tag, "value of the tag " + name));
    values.put(tagKey(name), ImmutableSortedSet.copyOf(tags).asList());
  }

  void sortString(String name, String value) {
    values.put(
        stringKey(name),
        value.isEmpty()
            ? NONE
            : Folding.fold(Folding.tidy(Limits.name(value, "sort string " + name))));
  }

  byte[] encode() {
    Out out = new Out();
    values.forEach(
        (key, value) -> {
          out.text(key);
          write(out, value);
        });
    return out.toBytes();
  }

  void checkSize(String id) {
    int bytes = encode().length;
    checkArgument(
        bytes <= MOST_BYTES,
        "The numbers, tags and sort strings of %s have %s bytes, but the limit is 256 KiB",
        id,
        bytes);
  }

  /** Sets the encoded attributes, over those that are set already. */
  void decode(In in) {
    while (in.hasMore()) {
      values.put(in.text(), read(in));
    }
  }

  static void write(Out out, Object value) {
    if (value instanceof Double number) {
      out.number(0);
      out.real(number);
    } else if (value instanceof String text) {
      out.number(1);
      out.text(text);
    } else {
      List<?> tags = (List<?>) value;
      out.number(2L + tags.size());
      tags.forEach(tag -> out.text((String) tag));
    }
  }

  static Object read(In in) {
    int kind = in.count();
    if (kind == 0) {
      return in.real();
    }
    if (kind == 1) {
      return in.text();
    }
    String[] tags = new String[kind - 2];
    Arrays.setAll(tags, i -> in.text());
    return List.of(tags);
  }
}
