package dev.redisrecipes.compact;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One partition of a sharded collection: a binary tree whose leaves are the shards.
 *
 * <p>Node 1 is the root, and a full node n splits into 2n and 2n + 1 by the next bit of each
 * field's hash. So no shard outgrows its small encoding, as some would if they split in turn. A
 * shard's key exists exactly while it is a leaf, which makes this copy of the tree a mere guess: a
 * call that finds no shard fetches the tree and goes again.
 */
final class ShardTree {
  static final int ROOT = 1;

  private static final Script SPLIT =
      Script.load(ShardTree.class, "shard-split", Effect.REPEATABLE);
  private static final Script JOIN = Script.load(ShardTree.class, "shard-join", Effect.REPEATABLE);
  private static final Script UPROOT =
      Script.load(ShardTree.class, "shard-uproot", Effect.REPEATABLE);

  final Key home;
  private final Key splitsKey;
  private final String layout;

  /** A bit for each node that has split, in Redis's order. It is replaced, and never changed. */
  private volatile byte[] splits = {};

  ShardTree(Key home, String layout) {
    this.home = home;
    this.splitsKey = home.part("splits");
    this.layout = layout;
  }

  static void refresh(Backend backend, List<ShardTree> trees) {
    List<Reply> replies =
        backend.runAll(
            trees.stream()
                .map(tree -> Call.command(Effect.FRESH_READ, "GET").key(tree.splitsKey))
                .toList());
    for (int i = 0; i < trees.size(); i++) {
      trees.get(i).splits = replies.get(i).isNil() ? new byte[0] : replies.get(i).asBytes();
    }
  }

  /** The first place past the leaf that holds this one. */
  static long endOf(int leaf, long place) {
    int rest = Field.POSITION_BITS - depthOf(leaf);
    return ((place >>> rest) + 1) << rest;
  }

  int leafOf(long place) {
    byte[] known = splits;
    int node = ROOT;
    for (int bit = Field.POSITION_BITS - 1; isSplit(known, node); bit--) {
      node = 2 * node + (int) ((place >>> bit) & 1);
    }
    return node;
  }

  Key shard(int node) {
    return home.part(Integer.toString(node));
  }

  Call split(int node) {
    return family(SPLIT, node).arg(depthOf(node));
  }

  /**
   * Undoes the splits whose halves are empty, deepest first, and deletes the partition if nothing
   * is left.
   */
  void prune(Backend backend) {
    refresh(backend, List.of(this));
    byte[] known = splits;
    for (int first = Integer.highestOneBit(known.length * Byte.SIZE); first >= ROOT; first /= 2) {
      backend.runAll(
          IntStream.range(first, 2 * first)
              .filter(node -> isSplit(known, node))
              .mapToObj(node -> family(JOIN, node))
              .toList());
    }
    backend.run(UPROOT.call(home, splitsKey, shard(ROOT)));
    splits = new byte[0];
  }

  private Call family(Script script, int node) {
    return script
        .call(home, splitsKey, shard(node), shard(2 * node), shard(2 * node + 1))
        .arg(layout)
        .arg(node);
  }

  private static int depthOf(int node) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(node);
  }

  private static boolean isSplit(byte[] splits, int node) {
    return node / Byte.SIZE < splits.length
        && (splits[node / Byte.SIZE] & (0x80 >> (node % Byte.SIZE))) != 0;
  }
}
