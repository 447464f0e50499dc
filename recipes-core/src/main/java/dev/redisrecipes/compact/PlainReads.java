package dev.redisrecipes.compact;

import com.google.common.collect.Lists;
import dev.redisrecipes.compact.Rounds.Kind;
import dev.redisrecipes.compact.Rounds.Task;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads entries by one plain command for each shard, at a fraction of a script's cost. The command
 * also asks for the placeholder, which shows that the guessed shard is a leaf.
 */
final class PlainReads {
  private final Backend backend;
  private final List<ShardTree> trees;
  private final boolean isIntset;
  private final Kind kind;

  PlainReads(Backend backend, List<ShardTree> trees, String layout, Kind kind) {
    this.backend = backend;
    this.trees = trees;
    this.isIntset = layout.equals(Shards.INTSET);
    this.kind = kind;
  }

  /** Returns the tasks that only the script can answer. */
  List<Task> run(List<Task> tasks) {
    List<Task> left = new ArrayList<>();
    for (List<Task> chunk : Lists.partition(tasks, Shards.CHUNK)) {
      List<Call> calls = new ArrayList<>();
      List<List<Task>> asked = new ArrayList<>();
      byShard(chunk)
          .forEach(
              (shard, all) -> {
                for (List<Task> some : Lists.partition(all, Rounds.MOST_ENTRIES_A_CALL)) {
                  calls.add(call(shard, some));
                  asked.add(some);
                }
              });
      List<Reply> replies = backend.runAll(calls);
      for (int i = 0; i < replies.size(); i++) {
        take(asked.get(i), replies.get(i), left);
      }
    }
    return left;
  }

  private Map<Key, List<Task>> byShard(List<Task> tasks) {
    Map<Key, List<Task>> byShard = new HashMap<>();
    for (Task task : tasks) {
      ShardTree tree = trees.get(Field.partitionOf(task.field.place));
      byShard
          .computeIfAbsent(tree.shard(tree.leafOf(task.field.place)), shard -> new ArrayList<>())
          .add(task);
    }
    return byShard;
  }

  private Call call(Key shard, List<Task> tasks) {
    Call call =
        Call.command(Effect.READ, isIntset ? "SMISMEMBER" : "HMGET")
            .key(shard)
            .arg(isIntset ? "0" : "");
    tasks.forEach(task -> call.arg(task.field.stored));
    return call;
  }

  private void take(List<Task> tasks, Reply reply, List<Task> left) {
    boolean isLeaf = valueIn(reply.get(0)) != null;
    for (int i = 0; i < tasks.size(); i++) {
      Task task = tasks.get(i);
      byte[] value = valueIn(reply.get(i + 1));
      boolean isInHome =
          isIntset
              ? task.field.name[0] == '0'
              : kind == Kind.GET && value != null && Shards.isLong(value);
      if (isLeaf && !isInHome) {
        task.found = value;
      } else {
        left.add(task);
      }
    }
  }

  private byte @Nullable [] valueIn(Reply answer) {
    if (isIntset) {
      return answer.asLong() == 1 ? Shards.NO_VALUE : null;
    }
    return answer.isNil() ? null : answer.asBytes();
  }
}
