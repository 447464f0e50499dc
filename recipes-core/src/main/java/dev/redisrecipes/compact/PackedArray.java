package dev.redisrecipes.compact;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What {@link LocationStore} and {@code ActivityBitmap} are written with: a cell of 1 or 16 bits
 * for every non-negative {@code long}, where 0 takes no room.
 *
 * <p>Neighbouring cells form a block. Its first 256 are a short list in its partition's directory,
 * so that a lone index costs one hash field. Past that the block becomes a string of 8 KiB. Each of
 * the 16 partitions is one slot, and a write to one is a script that is sent once.
 */
public final class PackedArray {
  private static final int PARTITIONS = 16;

  /** The same index is in the same partition in every array of one width. */
  public static final List<Integer> EVERY_PARTITION =
      IntStream.range(0, PARTITIONS).boxed().toList();

  private static final Script READ = Script.load(PackedArray.class, "block-read", Effect.READ);
  private static final Script WRITE = Script.load(PackedArray.class, "block-write", Effect.WRITE);
  private static final Script DROP = Script.load(PackedArray.class, "block-drop", Effect.WRITE);
  private static final String SIZE = "#size";
  private static final int MOST_BLOCKS_A_CALL = 64;
  private static final int MOST_CELLS_A_CALL = 1000;
  private static final int MOST_STRINGS_AT_ONCE = 256;

  /** Takes a cell that is not 0. */
  public interface Visitor {
    void visit(long index, int value);
  }

  /** Some cells of one block, by their positions among the caller's indexes. */
  private record Run(long block, List<Integer> positions) {}

  private final Backend backend;
  private final int bits;
  private final int cellsInBlock;
  private final List<Key> directories;

  /** Where the last block that was read was dense, the next is first tried by a plain command. */
  private volatile boolean expectsDense;

  private PackedArray(Backend backend, int bits, IntFunction<Key> directory) {
    this.backend = backend;
    this.bits = bits;
    this.cellsInBlock = Block.DENSE_BYTES * Byte.SIZE / bits;
    this.directories = IntStream.range(0, PARTITIONS).mapToObj(directory).toList();
  }

  /** Cells of 0 or 1, under the caller's key for each partition. */
  public static PackedArray ofBits(Backend backend, IntFunction<Key> directory) {
    return new PackedArray(backend, 1, directory);
  }

  /** Cells of 0 to 65,535, under the caller's key for each partition. */
  public static PackedArray ofShorts(Backend backend, IntFunction<Key> directory) {
    return new PackedArray(backend, Short.SIZE, directory);
  }

  /** Refuses a negative id. */
  public static long[] indexes(Collection<Long> ids) {
    return ids.stream()
        .mapToLong(
            id -> Limits.between(requireNonNull(id, "An id is null"), 0, Long.MAX_VALUE, "id"))
        .toArray();
  }

  public int get(long index) {
    if (expectsDense && index >= 0) {
      Reply slice =
          backend.run(
              Call.command(Effect.READ, "GETRANGE")
                  .key(stringOf(index / cellsInBlock))
                  .arg(firstByte(index))
                  .arg(lastByte(index)));
      if (slice.asBytes().length > 0) {
        return Block.dense(slice.asBytes(), bits, firstByte(index)).get(offset(index));
      }
    }
    return get(new long[] {index})[0];
  }

  public int[] get(long[] indexes) {
    List<List<Run>> batches = batches(indexes, Integer.MAX_VALUE);
    int[] values = new int[indexes.length];
    for (List<List<Run>> some : Lists.partition(batches, PARTITIONS)) {
      List<Reply> replies = backend.runAll(Lists.transform(some, runs -> readCall(runs, indexes)));
      for (int i = 0; i < some.size(); i++) {
        Iterator<Reply> states = replies.get(i).items().iterator();
        for (Run run : some.get(i)) {
          Reply state = states.next();
          expectsDense = state.isArray();
          Block block =
              state.isArray()
                  ? Block.dense(
                      state.get(0).asBytes(), bits, firstByte(span(run, indexes).getMin()))
                  : Block.sparse(state.asBytes());
          run.positions()
              .forEach(position -> values[position] = block.get(offset(indexes[position])));
        }
      }
    }
    return values;
  }

  /** Gives each index the value for its position, which is not 0. Returns how many cells were 0. */
  @CanIgnoreReturnValue
  public long set(long[] indexes, IntUnaryOperator valueAt) {
    return write(
        indexes,
        false,
        position ->
            (int) Limits.between(valueAt.applyAsInt(position), 1, (1L << bits) - 1, "value"));
  }

  /** Returns how many cells were not 0. */
  @CanIgnoreReturnValue
  public long remove(long[] indexes) {
    return -write(indexes, true, position -> 0);
  }

  /** How many cells are not 0, from one kept count for each partition. */
  public long size() {
    return backend
        .runAll(
            Lists.transform(
                directories, key -> Call.command(Effect.READ, "HGET").key(key).arg(SIZE)))
        .stream()
        .filter(size -> !size.isNil())
        .mapToLong(Reply::asLong)
        .sum();
  }

  /** Visits the cells that are not 0, block by block. One that stays is visited exactly once. */
  public void forEach(Visitor visitor) {
    forEachBlock(EVERY_PARTITION, (start, block) -> block.forEach(start, visitor));
  }

  /**
   * As {@link #forEach}, for some partitions of an array of bits, and 32 cells at a time. An index
   * is then a cell's divided by 32, and the first cell is the value's highest bit. It may come
   * again with other bits.
   */
  public void forEachWord(List<Integer> partitions, Visitor visitor) {
    forEachBlock(partitions, (start, block) -> block.forEachWord(start, visitor));
  }

  private void forEachBlock(List<Integer> partitions, BiConsumer<Long, Block> visitor) {
    scan(
        partitions,
        states -> {
          List<Long> dense = new ArrayList<>();
          states.forEach(
              (block, state) -> {
                if (state.length % Block.SPARSE_CELL_BYTES == 0) {
                  visitor.accept(block * cellsInBlock, Block.sparse(state));
                } else {
                  dense.add(block);
                }
              });
          for (List<Long> some : Lists.partition(dense, MOST_STRINGS_AT_ONCE)) {
            List<Reply> strings =
                backend.runAll(
                    Lists.transform(
                        some,
                        block -> Call.command(Effect.FRESH_READ, "GET").key(stringOf(block))));
            for (int i = 0; i < some.size(); i++) {
              if (!strings.get(i).isNil()) {
                visitor.accept(
                    some.get(i) * cellsInBlock, Block.dense(strings.get(i).asBytes(), bits, 0));
              }
            }
          }
        });
  }

  /** Sets every cell to 0, in chunks. What is written meanwhile may stay. */
  public void clear() {
    Progress progress = new Progress();
    Consumer<Map<Long, byte[]>> drop =
        states -> {
          if (!states.isEmpty()) {
            backend.runAll(
                Lists.transform(
                    Lists.partition(List.copyOf(states.keySet()), MOST_BLOCKS_A_CALL),
                    this::dropCall));
            progress.wrote();
          }
        };
    progress.run(() -> EVERY_PARTITION.forEach(partition -> scan(List.of(partition), drop)));
  }

  private Call dropCall(List<Long> blocks) {
    Call call = call(DROP, blocks);
    blocks.forEach(block -> call.arg(field(block)));
    return call;
  }

  /** It reads the primary, since a cursor means nothing to another server. */
  private void scan(List<Integer> partitions, Consumer<Map<Long, byte[]>> pages) {
    Set<Long> seen = new HashSet<>();
    Map<Integer, String> cursors = new HashMap<>(Maps.toMap(partitions, partition -> "0"));
    while (!cursors.isEmpty()) {
      List<Integer> open = List.copyOf(cursors.keySet());
      List<Reply> replies =
          backend.runAll(
              Lists.transform(
                  open,
                  partition ->
                      Call.command(Effect.FRESH_READ, "HSCAN")
                          .key(directories.get(partition))
                          .arg(requireNonNull(cursors.get(partition)))
                          .arg("COUNT")
                          .arg(250)));
      Map<Long, byte[]> states = new HashMap<>();
      for (int i = 0; i < open.size(); i++) {
        for (List<Reply> entry : Lists.partition(replies.get(i).get(1).flatItems(), 2)) {
          String field = entry.get(0).asText();
          long block = field.equals(SIZE) ? -1 : Long.parseLong(field, Character.MAX_RADIX);
          if (block >= 0 && seen.add(block)) {
            states.put(block, entry.get(1).asBytes());
          }
        }
        cursors.put(open.get(i), replies.get(i).get(0).asText());
      }
      cursors.values().removeIf("0"::equals);
      pages.accept(states);
    }
  }

  private long write(long[] indexes, boolean clearing, IntUnaryOperator valueAt) {
    List<Call> calls = new ArrayList<>();
    for (List<Run> runs : batches(indexes, MOST_CELLS_A_CALL)) {
      Call call =
          call(WRITE, Lists.transform(runs, Run::block))
              .arg(bits)
              .arg(Block.DENSE_BYTES - 1)
              .arg(clearing);
      for (Run run : runs) {
        ByteBuffer cells = ByteBuffer.allocate(run.positions().size() * Block.SPARSE_CELL_BYTES);
        run.positions()
            .forEach(
                position ->
                    cells
                        .putChar((char) offset(indexes[position]))
                        .putChar((char) valueAt.applyAsInt(position)));
        call.arg(field(run.block())).arg(cells.array());
      }
      calls.add(call);
    }
    return backend.runAll(calls).stream().mapToLong(Reply::asLong).sum();
  }

  /** Each batch has distinct blocks of one partition. */
  private List<List<Run>> batches(long[] indexes, int mostCells) {
    Map<Long, List<Integer>> positionsByBlock = new HashMap<>();
    for (int i = 0; i < indexes.length; i++) {
      positionsByBlock
          .computeIfAbsent(
              Limits.between(indexes[i], 0, Long.MAX_VALUE, "id") / cellsInBlock,
              block -> new ArrayList<>())
          .add(i);
    }
    List<List<Run>> batches = new ArrayList<>();
    Map<Integer, List<Run>> open = new HashMap<>();
    int[] cellsInOpen = new int[PARTITIONS];
    positionsByBlock.forEach(
        (block, all) -> {
          int partition = partitionOf(block);
          for (List<Integer> positions : Lists.partition(all, mostCells)) {
            List<Run> batch = open.get(partition);
            if (batch == null
                || batch.size() == MOST_BLOCKS_A_CALL
                || positions.size() > mostCells - cellsInOpen[partition]) {
              batch = new ArrayList<>();
              batches.add(batch);
              open.put(partition, batch);
              cellsInOpen[partition] = 0;
            }
            batch.add(new Run(block, positions));
            cellsInOpen[partition] += positions.size();
          }
        });
    return batches;
  }

  private Call readCall(List<Run> runs, long[] indexes) {
    Call call = call(READ, Lists.transform(runs, Run::block));
    for (Run run : runs) {
      LongSummaryStatistics span = span(run, indexes);
      call.arg(field(run.block())).arg(firstByte(span.getMin())).arg(lastByte(span.getMax()));
    }
    return call;
  }

  private Call call(Script script, List<Long> blocks) {
    Call call = script.call(directories.get(partitionOf(blocks.get(0))));
    blocks.forEach(block -> call.key(stringOf(block)));
    return call;
  }

  private Key stringOf(long block) {
    return directories.get(partitionOf(block)).part(field(block));
  }

  private int offset(long index) {
    return (int) (index % cellsInBlock);
  }

  private int firstByte(long index) {
    return offset(index) * bits / Byte.SIZE;
  }

  private int lastByte(long index) {
    return ((offset(index) + 1) * bits - 1) / Byte.SIZE;
  }

  private static LongSummaryStatistics span(Run run, long[] indexes) {
    return run.positions().stream().mapToLong(position -> indexes[position]).summaryStatistics();
  }

  private static String field(long block) {
    return Long.toString(block, Character.MAX_RADIX);
  }

  private static int partitionOf(long block) {
    return Math.floorMod(Hashing.murmur3_32_fixed().hashLong(block).asInt(), PARTITIONS);
  }
}
