package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Limits;
import java.util.Arrays;
import java.util.Collection;

/**
 * New numbers, tags or sort strings for {@link SearchIndex#update}. What it does not name stays as
 * it is.
 */
public final class Update {
  final String id;
  final Attributes attributes = new Attributes();

  private Update(String id) {
    this.id = Limits.name(id, "document's id");
  }

  public static Update of(String id) {
    return new Update(id);
  }

  /** See {@link Document#number(String, long)}. */
  @CanIgnoreReturnValue
  public Update number(String name, long number) {
    attributes.number(name, number);
    return this;
  }

  @CanIgnoreReturnValue
  public Update number(String name, double number) {
    attributes.number(name, number);
    return this;
  }

  @CanIgnoreReturnValue
  public Update withoutNumber(String name) {
    attributes.values.put(Attributes.numberKey(name), Attributes.NONE);
    return this;
  }

  /** Replaces all values of the tag. None removes it. */
  @CanIgnoreReturnValue
  public Update tag(String name, String... values) {
    return tag(name, Arrays.asList(values));
  }

  /** See {@link #tag(String, String...)}. */
  @CanIgnoreReturnValue
  public Update tag(String name, Collection<String> values) {
    attributes.tags(name, values);
    return this;
  }

  /** An empty string removes it. */
  @CanIgnoreReturnValue
  public Update sortString(String name, String string) {
    attributes.sortString(name, string);
    return this;
  }

  void check() {
    checkArgument(!attributes.values.isEmpty(), "The update of %s changes nothing", id);
    attributes.checkSize(id);
  }
}
