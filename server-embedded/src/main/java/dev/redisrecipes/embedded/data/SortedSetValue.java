package dev.redisrecipes.embedded.data;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A sorted set: scores by member, and a treap whose nodes know their size, for ranks. */
public final class SortedSetValue implements Value {
  /** A member with its score, in the order of the set. */
  public record Item(String member, double score) {
    boolean precedes(Item other) {
      return score < other.score || (score == other.score && member.compareTo(other.member) < 0);
    }
  }

  private static final class Node {
    final Item item;
    final int priority = ThreadLocalRandom.current().nextInt();
    @Nullable Node left;
    @Nullable Node right;
    int size = 1;

    Node(Item item) {
      this.item = item;
    }

    Node with(@Nullable Node newLeft, @Nullable Node newRight) {
      left = newLeft;
      right = newRight;
      size = 1 + sizeOf(left) + sizeOf(right);
      return this;
    }
  }

  private final Dict<Double> scores = new Dict<>();
  private @Nullable Node root;
  private boolean large;

  /** For reading only. */
  public Dict<Double> scores() {
    return scores;
  }

  public int size() {
    return scores.size();
  }

  public void put(String member, double score) {
    Double old = scores.get(member);
    if (old != null) {
      root = without(root, new Item(member, old));
    }
    // Adding zero turns -0 into 0, as a listpack does.
    scores.put(member, score + 0.0);
    root = insert(root, new Node(new Item(member, score + 0.0)));
  }

  public boolean remove(String member) {
    Double score = scores.remove(member);
    if (score != null) {
      root = without(root, new Item(member, score));
    }
    return score != null;
  }

  public int rank(Item item) {
    return countLeading(other -> other.precedes(item));
  }

  /** How many items pass a test that holds from the first item up to some point. */
  public int countLeading(Predicate<Item> test) {
    int count = 0;
    for (Node node = root; node != null; ) {
      boolean passes = test.test(node.item);
      count += passes ? sizeOf(node.left) + 1 : 0;
      node = passes ? node.right : node.left;
    }
    return count;
  }

  /** The items whose rank is at least {@code from} and under {@code to}. */
  public List<Item> range(int from, int to) {
    List<Item> items = new ArrayList<>();
    collect(root, from, to, items);
    return items;
  }

  private static void collect(@Nullable Node node, int from, int to, List<Item> into) {
    if (node == null || to <= 0 || from >= node.size) {
      return;
    }
    int rank = sizeOf(node.left);
    collect(node.left, from, to, into);
    if (from <= rank && rank < to) {
      into.add(node.item);
    }
    collect(node.right, from - rank - 1, to - rank - 1, into);
  }

  private static Node insert(@Nullable Node node, Node fresh) {
    if (node == null) {
      return fresh;
    }
    if (fresh.item.precedes(node.item)) {
      Node child = insert(node.left, fresh);
      return child.priority > node.priority
          ? child.with(child.left, node.with(child.right, node.right))
          : node.with(child, node.right);
    }
    Node child = insert(node.right, fresh);
    return child.priority > node.priority
        ? child.with(node.with(node.left, child.left), child.right)
        : node.with(node.left, child);
  }

  private static @Nullable Node without(@Nullable Node node, Item item) {
    if (node == null) {
      return null;
    }
    if (item.precedes(node.item)) {
      return node.with(without(node.left, item), node.right);
    }
    return node.item.precedes(item)
        ? node.with(node.left, without(node.right, item))
        : join(node.left, node.right);
  }

  private static @Nullable Node join(@Nullable Node low, @Nullable Node high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    return low.priority > high.priority
        ? low.with(low.left, join(low.right, high))
        : high.with(join(low, high.left), high.right);
  }

  private static int sizeOf(@Nullable Node node) {
    return node == null ? 0 : node.size;
  }

  @Override
  public String type() {
    return "zset";
  }

  @Override
  public String encoding() {
    return large ? "skiplist" : "listpack";
  }

  @Override
  public void settleEncoding(Thresholds thresholds) {
    large |= scores.outgrows(thresholds.zsetEntries(), thresholds.zsetValue());
  }

  @Override
  public Value copy() {
    SortedSetValue copy = new SortedSetValue();
    scores.forEach(copy::put);
    copy.large = large;
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return scores.estimatedBytes(large ? 96 : 8);
  }

  @Override
  public boolean isDrained() {
    return size() == 0;
  }
}
