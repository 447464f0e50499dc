package dev.redisrecipes.compact;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Primitives;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.Rounds.Kind;
import dev.redisrecipes.compact.Rounds.Task;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set in shards that stay inside Redis's small encodings and split as they fill: intsets for
 * {@code Long} and {@code Integer}, and listpacks for any other type.
 *
 * <ul>
 *   <li><b>Guarantees.</b> Those of {@link ShardedHash}: each member's write is atomic and sent
 *       once, splits lose and revive nothing, iteration meets a member that stays exactly once, and
 *       partitions spread over slots.
 *   <li><b>Equality.</b> Members are equal if their codec gives them the same bytes, of which they
 *       may have 1 KiB.
 * </ul>
 */
public final class ShardedSet<T> {
  private final String name;
  private final Codec<T> codec;
  private final Shards shards;

  private ShardedSet(String name, Codec<T> codec, Shards shards) {
    this.name = name;
    this.codec = codec;
    this.shards = shards;
  }

  /** The set of this name, in 16 partitions. */
  public static <T> ShardedSet<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  public static <T> ShardedSet<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    Class<T> boxed = Primitives.wrap(type);
    if (boxed != Long.class && boxed != Integer.class) {
      return builder(recipes, name, recipes.backend().codec(type));
    }
    Function<String, Object> parse = boxed == Long.class ? Long::valueOf : Integer::valueOf;
    Codec<T> decimal =
        Codec.of(
            number -> boxed.cast(number).toString().getBytes(UTF_8),
            digits -> boxed.cast(parse.apply(new String(digits, UTF_8))));
    return new Builder<>(recipes.backend(), name, decimal, Shards.INTSET);
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes.backend(), name, codec, Shards.HASH);
  }

  /**
   * How many distinct members some sets with equal partitions have. It reads them all, but holds
   * only a few shards of each.
   */
  public static <T> long unionSize(Collection<ShardedSet<T>> sets) {
    checkArgument(
        sets.stream().map(set -> set.shards.partitions()).distinct().count() <= 1,
        "The sets differ in their count of partitions");
    Iterator<Field> merged =
        Iterators.mergeSorted(
            sets.stream()
                .map(set -> Iterators.<Task, Field>transform(set.shards.scan(), task -> task.field))
                .toList(),
            Field.ORDER);
    long size = 0;
    for (Field last = null; merged.hasNext(); ) {
      Field next = merged.next();
      size += last != null && Field.ORDER.compare(last, next) == 0 ? 0 : 1;
      last = next;
    }
    return size;
  }

  /** Returns whether the member is new. */
  @CanIgnoreReturnValue
  public boolean add(T member) {
    return addAll(Collections.singleton(member)) > 0;
  }

  /** Returns how many members are new. */
  @CanIgnoreReturnValue
  public long addAll(Collection<? extends T> members) {
    return shards.count(Kind.ADD, tasks(members));
  }

  public boolean contains(T member) {
    return shards.read(Kind.CONTAINS, bytes(member)).isPresent();
  }

  /** Whether each is a member, in their order here. */
  public List<Boolean> containsEach(List<? extends T> members) {
    return shards.read(Kind.CONTAINS, tasks(members)).stream()
        .map(task -> task.found().isPresent())
        .toList();
  }

  /** Returns whether it was a member. */
  @CanIgnoreReturnValue
  public boolean remove(T member) {
    return removeAll(Collections.singleton(member)) > 0;
  }

  /** Returns how many were members. */
  @CanIgnoreReturnValue
  public long removeAll(Collection<? extends T> members) {
    return shards.count(Kind.REMOVE, tasks(members));
  }

  /** The count of members, from one kept count for each partition. */
  public long size() {
    return shards.size();
  }

  /**
   * Every member, read as the stream is consumed.
   *
   * @throws CodecException at the end of the stream, for the first member that no longer decodes
   */
  public Stream<T> members() {
    Iterator<Task> scan = shards.scan();
    return Streams.stream(
        new AbstractIterator<T>() {
          private @Nullable CodecException first;

          @Override
          protected @Nullable T computeNext() {
            while (scan.hasNext()) {
              try {
                return decode(scan.next());
              } catch (CodecException e) {
                first = requireNonNullElse(first, e);
              }
            }
            if (first != null) {
              throw first;
            }
            return endOfData();
          }
        });
  }

  /** The first 1 to 1,000 of {@link #members}. */
  public Page<Member<T>> page(int limit) {
    return page(limit, "");
  }

  /** The page at a cursor. */
  public Page<Member<T>> page(int limit, String cursor) {
    Page<Task> page = shards.page(limit, cursor);
    return new Page<>(
        page.items().stream().map(task -> new Member<>(this, task)).toList(), page.next());
  }

  /**
   * Removes every member in chunks. What is added meanwhile may stay, and if it fails, the rest
   * stays.
   */
  public void clear() {
    shards.clear();
  }

  /** Clears a set that nobody uses any more, and removes its stored settings too. */
  public void delete() {
    shards.delete();
  }

  private List<Task> tasks(Collection<? extends T> members) {
    return members.stream().map(member -> shards.task(bytes(member), Shards.NO_VALUE)).toList();
  }

  private byte[] bytes(T member) {
    byte[] bytes = Payloads.encode(codec, member);
    checkArgument(
        bytes.length <= Limits.MAX_NAME_BYTES,
        "The member has %s bytes, but the limit is 1 KiB",
        bytes.length);
    return bytes;
  }

  private T decode(Task task) {
    return Payloads.decode(
        codec,
        task.field.name,
        () -> "the member " + new String(task.field.name, UTF_8) + " of " + name);
  }

  /** A member on a page. It decodes on demand, so one that no longer does spoils no other. */
  public static final class Member<T> {
    private final ShardedSet<T> set;
    private final Task task;

    private Member(ShardedSet<T> set, Task task) {
      this.set = set;
      this.task = task;
    }

    /** Throws a {@link CodecException} that names the member if it no longer decodes. */
    public T value() {
      return set.decode(task);
    }

    /** Removes it from the set, whether or not it decodes. Returns whether it was still there. */
    @CanIgnoreReturnValue
    public boolean remove() {
      return set.shards.run(Kind.REMOVE, new Task(task.field, Shards.NO_VALUE)).changedSize();
    }
  }

  /** A set's settings, which are stored with it. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Codec<T> codec;
    private final String layout;
    private int partitions = Shards.DEFAULT_PARTITIONS;
    private String kind = "set";
    private List<String> subjects = List.of();

    private Builder(Backend backend, String name, Codec<T> codec, String layout) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
      this.codec = requireNonNull(codec, "The codec is null");
      this.layout = layout;
    }

    /** Over how many slots it spreads: 1 to 1,024, and 16 by default. */
    public Builder<T> partitions(int partitions) {
      this.partitions = Shards.checkPartitions(partitions);
      return this;
    }

    /**
     * For a recipe that keeps a set for each subject: its keys take the recipe's kind, apart from
     * every user's set.
     */
    public Builder<T> partOf(String kind, String subject) {
      this.kind = kind;
      this.subjects = List.of(subject);
      return this;
    }

    public ShardedSet<T> build() {
      return new ShardedSet<>(
          name, codec, Shards.of(backend, kind, name, subjects, layout, partitions));
    }
  }
}
