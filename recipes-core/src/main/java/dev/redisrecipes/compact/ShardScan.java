package dev.redisrecipes.compact;

import com.google.common.collect.AbstractIterator;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a sharded collection from a place on, in {@link Field#ORDER}. It reads ever more
 * shards ahead. A long value comes as its mark.
 */
final class ShardScan extends AbstractIterator<Rounds.Task> {
  private static final Script SCAN = Script.load(ShardScan.class, "shard-scan", Effect.READ);
  private static final Script SCAN_AGAIN =
      Script.load(ShardScan.class, "shard-scan", Effect.FRESH_READ);
  private static final int MOST_SHARDS_AHEAD = 32;
  private static final byte[] ZERO = {'0'};

  private final Backend backend;
  private final List<ShardTree> trees;
  private final String layout;
  private final Deque<Rounds.Task> ready = new ArrayDeque<>();
  private long place;
  private int shardsAhead;

  /** Plain commands serve until a shard is missing or holds a digest. */
  private boolean needsScript;

  private int fruitless;

  ShardScan(Backend backend, List<ShardTree> trees, String layout, long place, int wanted) {
    this.backend = backend;
    this.trees = trees;
    this.layout = layout;
    this.place = place;
    this.shardsAhead = Math.min(1 + wanted / (isIntset() ? 256 : 64), MOST_SHARDS_AHEAD);
  }

  @Override
  protected Rounds.@Nullable Task computeNext() {
    while (ready.isEmpty() && Field.partitionOf(place) < trees.size()) {
      fetch();
    }
    return ready.isEmpty() ? endOfData() : ready.poll();
  }

  private void fetch() {
    List<Call> calls = new ArrayList<>();
    List<Long> ends = new ArrayList<>();
    List<Boolean> scripted = new ArrayList<>();
    long placeOfZero = new Field(ZERO, trees.size()).place;
    for (long next = place;
        calls.size() < shardsAhead && Field.partitionOf(next) < trees.size(); ) {
      ShardTree tree = trees.get(Field.partitionOf(next));
      int leaf = tree.leafOf(next);
      long end = ShardTree.endOf(leaf, next);
      // Only the script tells an intset's member 0 from the placeholder.
      boolean byScript = needsScript || (isIntset() && next <= placeOfZero && placeOfZero < end);
      calls.add(
          byScript
              ? (fruitless == 0 ? SCAN : SCAN_AGAIN).call(tree.home, tree.shard(leaf)).arg(layout)
              : Call.command(Effect.READ, isIntset() ? "SMEMBERS" : "HGETALL")
                  .key(tree.shard(leaf)));
      scripted.add(byScript);
      ends.add(end);
      next = end;
    }
    List<Reply> shards = backend.runAll(calls);
    for (int i = 0; i < shards.size(); i++) {
      if (!shards.get(i).isArray()) {
        needsScript = true;
        ShardTree tree = trees.get(Field.partitionOf(place));
        if (++fruitless == Rounds.MOST_WITHOUT_PROGRESS) {
          throw Rounds.missing(tree.shard(tree.leafOf(place)));
        }
        ShardTree.refresh(backend, List.of(tree));
        return;
      }
      List<Reply> words = shards.get(i).flatItems();
      if (!scripted.get(i) && (words.isEmpty() || holdsDigest(words))) {
        needsScript = true;
        return;
      }
      take(words, ends.get(i), scripted.get(i));
    }
    shardsAhead = Math.min(2 * shardsAhead, MOST_SHARDS_AHEAD);
  }

  private boolean isIntset() {
    return layout.equals(Shards.INTSET);
  }

  private boolean holdsDigest(List<Reply> words) {
    return !isIntset()
        && IntStream.range(0, words.size() / 2)
            .anyMatch(i -> Field.isDigest(words.get(2 * i).asBytes()));
  }

  private void take(List<Reply> words, long end, boolean scripted) {
    List<Rounds.Task> entries = new ArrayList<>();
    for (Iterator<Reply> word = words.iterator(); word.hasNext(); ) {
      Field field = new Field(word.next().asBytes(), trees.size());
      byte[] value = isIntset() ? Shards.NO_VALUE : word.next().asBytes();
      boolean isPlaceholder = !scripted && field.name.length == 0;
      if (!isPlaceholder && field.place >= place && field.place < end) {
        entries.add(new Rounds.Task(field, value));
      }
    }
    entries.sort(Comparator.comparing(entry -> entry.field, Field.ORDER));
    ready.addAll(entries);
    place = end;
    fruitless = 0;
  }
}
