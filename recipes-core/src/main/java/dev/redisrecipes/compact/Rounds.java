package dev.redisrecipes.compact;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One read or write of some entries. It goes round again for those whose shard was full, or no
 * longer a leaf.
 */
final class Rounds {
  private static final long STALE = -1;

  /** Far more than the 20 splits that a tree is deep. */
  static final int MOST_WITHOUT_PROGRESS = 100;

  private static final long FULL = -2;
  static final int MOST_ENTRIES_A_CALL = 250;
  private static final int MOST_BYTES_A_CALL = 256 << 10;
  private static final Script READ = Script.load(Rounds.class, "shard-read", Effect.READ);
  private static final Script READ_AGAIN =
      Script.load(Rounds.class, "shard-read", Effect.FRESH_READ);
  private static final Script WRITE = Script.load(Rounds.class, "shard-write", Effect.WRITE);

  /** What is done, by the word that its script takes. */
  enum Kind {
    CONTAINS("0"),
    GET("1"),
    PUT("put"),
    ADD("add"),
    INCREMENT("increment"),
    REMOVE("remove");

    private final String word;

    Kind(String word) {
      this.word = word;
    }

    boolean isRead() {
      return this == CONTAINS || this == GET;
    }
  }

  /** An entry's part in the work. */
  static final class Task {
    final Field field;
    final byte[] value;
    private int node;
    byte @Nullable [] found;
    private @Nullable Reply result;

    Task(Field field, byte[] value) {
      this.field = field;
      this.value = value;
    }

    Reply result() {
      return requireNonNull(result);
    }

    boolean changedSize() {
      return result().asLong() == 1;
    }

    Optional<byte[]> found() {
      return Optional.ofNullable(found);
    }
  }

  private final Backend backend;
  private final List<ShardTree> trees;
  private final String layout;
  private final Kind kind;
  private final Progress progress = new Progress();

  Rounds(Backend backend, List<ShardTree> trees, String layout, Kind kind) {
    this.backend = backend;
    this.trees = trees;
    this.layout = layout;
    this.kind = kind;
  }

  static RecipesException missing(Key shard) {
    return new RefusedException(
        "The shard " + shard + " is missing, as if it was deleted or evicted by itself.");
  }

  /** Gives each task its result. */
  void run(List<Task> tasks) {
    progress.run(() -> Lists.partition(tasks, Shards.CHUNK).forEach(this::finish));
  }

  private void finish(List<Task> tasks) {
    List<Task> left = round(tasks, READ);
    for (int fruitless = 0; !left.isEmpty(); ) {
      if (fruitless == MOST_WITHOUT_PROGRESS) {
        throw missing(treeOf(left.get(0)).shard(left.get(0).node));
      }
      backend.runAll(
          left.stream()
              .filter(task -> task.result().asLong() == FULL)
              .map(task -> Map.entry(treeOf(task), task.node))
              .distinct()
              .map(full -> full.getKey().split(full.getValue()))
              .toList());
      ShardTree.refresh(backend, left.stream().map(this::treeOf).distinct().toList());
      int before = left.size();
      left = round(left, READ_AGAIN);
      fruitless = left.size() < before ? 0 : fruitless + 1;
    }
  }

  /** Returns the tasks that have to go again. */
  private List<Task> round(List<Task> tasks, Script reading) {
    List<List<Task>> batches = batches(tasks);
    List<Reply> replies =
        backend.runAll(
            Lists.transform(batches, batch -> call(kind.isRead() ? reading : WRITE, batch)));
    List<Task> left = new ArrayList<>();
    for (int i = 0; i < batches.size(); i++) {
      Iterator<Reply> results = replies.get(i).items().iterator();
      for (Task task : batches.get(i)) {
        Reply result = results.next();
        task.result = result;
        task.found = result.isArray() ? result.get(0).asBytes() : null;
        if (!result.isArray() && (result.asLong() == STALE || result.asLong() == FULL)) {
          left.add(task);
        }
      }
    }
    if (!kind.isRead() && left.size() < tasks.size()) {
      progress.wrote();
    }
    return left;
  }

  /** In the order of places, so that a call has one partition and few shards. */
  private static List<List<Task>> batches(List<Task> tasks) {
    List<Task> sorted = new ArrayList<>(tasks);
    sorted.sort(Comparator.comparingLong(task -> task.field.place));
    List<List<Task>> batches = new ArrayList<>();
    for (int from = 0, to = 0; from < sorted.size(); from = to) {
      long end = Field.startOf(Field.partitionOf(sorted.get(from).field.place) + 1);
      for (long bytes = 0;
          to < sorted.size()
              && to - from < MOST_ENTRIES_A_CALL
              && bytes < MOST_BYTES_A_CALL
              && sorted.get(to).field.place < end;
          to++) {
        bytes += sorted.get(to).value.length;
      }
      batches.add(sorted.subList(from, to));
    }
    return batches;
  }

  private Call call(Script script, List<Task> batch) {
    ShardTree tree = treeOf(batch.get(0));
    Call call = script.call(tree.home);
    Map<Integer, Integer> placeInKeys = new LinkedHashMap<>();
    for (Task task : batch) {
      task.node = tree.leafOf(task.field.place);
      if (placeInKeys.putIfAbsent(task.node, placeInKeys.size() + 2) == null) {
        call.key(tree.shard(task.node));
      }
    }
    call.arg(layout).arg(kind.word);
    placeInKeys.keySet().forEach(node -> call.arg((long) node));
    for (Task task : batch) {
      call.arg((long) requireNonNull(placeInKeys.get(task.node))).arg(task.field.stored);
      if (!kind.isRead()) {
        call.arg(task.field.nameIfDigest()).arg(task.value);
      }
    }
    return call;
  }

  private ShardTree treeOf(Task task) {
    return trees.get(Field.partitionOf(task.field.place));
  }
}
