package dev.redisrecipes.compact;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.compact.Rounds.Kind;
import dev.redisrecipes.compact.Rounds.Task;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.StoredSettings;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The bytes of a sharded hash or set. Its handles share it, and so what is known of its trees. */
final class Shards {
  static final String HASH = "hash";
  static final String INTSET = "intset";
  static final byte[] NO_VALUE = {};
  static final int DEFAULT_PARTITIONS = 16;

  /** The entries that a bulk call has under way at once. */
  static final int CHUNK = 16_000;

  private static final byte[] LONG_VALUE = {(byte) 0xFF};

  private final Backend backend;
  private final String layout;

  private final StoredSettings settings;
  private final List<ShardTree> trees;

  /** Where the last value that was read was long, a plain read would likely be wasted. */
  private volatile boolean expectsLongValue;

  private Shards(Backend backend, Key settingsKey, String layout, List<ShardTree> trees) {
    this.backend = backend;
    this.layout = layout;

    this.settings =
        StoredSettings.of(
            backend, settingsKey, Map.of("layout", layout, "partitions", trees.size()));
    this.trees = trees;
  }

  static Shards of(
      Backend backend,
      String kind,
      String name,
      List<String> subjects,
      String layout,
      int partitions) {
    Key settingsKey = backend.key(kind, name, subjects.toArray(String[]::new)).part("settings");
    return backend.shared(
        List.of(Shards.class, settingsKey, layout, partitions),
        () ->
            new Shards(
                backend,
                settingsKey,
                layout,
                IntStream.range(0, partitions)
                    .mapToObj(
                        i ->
                            Stream.concat(subjects.stream(), Stream.of(Integer.toString(i)))
                                .toArray(String[]::new))
                    .map(tag -> new ShardTree(backend.key(kind, name, tag), layout))
                    .toList()));
  }

  static int checkPartitions(int partitions) {
    return (int) Limits.between(partitions, 1, 1024, "count of partitions");
  }

  static boolean isLong(byte[] value) {
    return Arrays.equals(value, LONG_VALUE);
  }

  int partitions() {
    return trees.size();
  }

  Task task(byte[] name, byte[] value) {
    return new Task(new Field(name, trees.size()), value);
  }

  @CanIgnoreReturnValue
  Task run(Kind kind, Task task) {
    return run(kind, List.of(task)).get(0);
  }

  @CanIgnoreReturnValue
  List<Task> run(Kind kind, List<Task> tasks) {
    if (kind.isRead() || kind == Kind.REMOVE) {
      settings.beforeRead();
    } else {
      settings.beforeWrite();
    }
    new Rounds(backend, trees, layout, kind).run(tasks);
    return tasks;
  }

  /** How many entries were added or removed. */
  long count(Kind kind, List<Task> tasks) {
    return run(kind, tasks).stream().filter(Task::changedSize).count();
  }

  Optional<byte[]> read(Kind kind, byte[] name) {
    return read(kind, List.of(task(name, NO_VALUE))).get(0).found();
  }

  /** Plain commands where they can answer, and the script for the rest. */
  List<Task> read(Kind kind, List<Task> tasks) {
    settings.beforeRead();
    List<Task> left =
        kind == Kind.GET && expectsLongValue
            ? tasks
            : new PlainReads(backend, trees, layout, kind).run(tasks);
    if (!left.isEmpty()) {
      run(kind, left);
      if (kind == Kind.GET) {
        left.get(0)
            .found()
            .ifPresent(value -> expectsLongValue = value.length > Field.LONGEST_IN_A_LISTPACK);
      }
    }
    return tasks;
  }

  long size() {
    settings.beforeRead();
    return backend
        .runAll(
            trees.stream()
                .map(tree -> Call.command(Effect.READ, "HGET").key(tree.home).arg(""))
                .toList())
        .stream()
        .filter(size -> !size.isNil())
        .mapToLong(Reply::asLong)
        .sum();
  }

  Iterator<Task> scan() {
    return scan(0, Integer.MAX_VALUE);
  }

  /** An empty cursor is the start. */
  Page<Task> page(int limit, String cursor) {
    Limits.between(limit, 1, 1000, "page size");
    checkArgument(
        cursor.matches("|[0-3]?[0-9a-f]{1,15}"),
        "This is not the cursor of a sharded collection: %s",
        cursor);
    Iterator<Task> entries = scan(cursor.isEmpty() ? 0 : Long.parseLong(cursor, 16), limit);
    List<Task> items = Lists.newArrayList(Iterators.limit(entries, limit));
    return new Page<>(
        items,
        entries.hasNext()
            ? Optional.of(Long.toHexString(entries.next().field.place))
            : Optional.empty());
  }

  /**
   * Removes entries as any writer would, so that it can stop anywhere and leave a sound collection.
   */
  void clear() {
    Progress progress = new Progress();
    progress.run(
        () -> {
          Iterators.partition(
                  Iterators.transform(scan(), entry -> new Task(entry.field, NO_VALUE)), CHUNK)
              .forEachRemaining(
                  entries -> {
                    run(Kind.REMOVE, entries);
                    progress.wrote();
                  });
          trees.forEach(tree -> tree.prune(backend));
        });
  }

  void delete() {
    clear();
    settings.delete();
  }

  private Iterator<Task> scan(long place, int wanted) {
    settings.beforeRead();
    return new ShardScan(backend, trees, layout, place, wanted);
  }
}
