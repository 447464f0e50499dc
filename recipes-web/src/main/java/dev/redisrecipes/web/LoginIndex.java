package dev.redisrecipes.web;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds a store's logins by user and by idle time, and ends them. See {@code logins/index.lua}. */
final class LoginIndex {
  static final String KIND = "login";

  private static final Script END = Script.load(LoginIndex.class, "logins/end", Effect.ONCE);
  private static final Script TIDY =
      Script.load(LoginIndex.class, "logins/tidy", Effect.REPEATABLE);
  private static final int CHUNK = 100;

  private record Idle(String member, double since) {}

  final Partitions partitions;

  private final Backend backend;

  LoginIndex(Backend backend, Partitions partitions) {
    this.backend = backend;
    this.partitions = partitions;
    backend.sweeper().register(KIND, key -> sweep(backend, key));
  }

  /** The partition of a tag or an id. Its own key is its index by last use. */
  Key partitionOf(String tagOrId) {
    return partitions.of(Tokens.routeOf(tagOrId));
  }

  Key keyOf(String id) {
    return partitionOf(id).part(id);
  }

  static List<Key> keysOf(Key partition) {
    return List.of(partition, endsOf(partition), partition.part("users"));
  }

  static Key endsOf(Key partition) {
    return partition.part("ends");
  }

  /** A page of the ids of a user's logins, newest first. Some may have expired. */
  Page<String> idsOf(String tag, Effect effect, int limit, @Nullable String cursor) {
    return new PrefixRange(partitionOf(tag).part("users"), tag)
        .descending(backend, effect, limit, cursor)
        .map(LoginIndex::idIn);
  }

  /** Hands over all ids of a user's logins, a chunk at a time and at least once. */
  void forEachChunkOf(String tag, Consumer<List<String>> action) {
    String cursor = null;
    do {
      Page<String> page = idsOf(tag, Effect.FRESH_READ, CHUNK, cursor);
      action.accept(page.items());
      cursor = page.next().orElse(null);
    } while (cursor != null);
  }

  /**
   * Ends up to a chunk of logins in one partition, if their token has this digest or it is empty.
   */
  @CanIgnoreReturnValue
  int end(Key partition, List<String> ids, byte[] digest) {
    return (int) backend.run(endCall(partition, ids, digest)).asLong();
  }

  /**
   * Ends the longest idle logins beyond a capacity. Those who do this at once choose the same ones,
   * so that they end no more than one of them would.
   */
  void evictBeyond(long capacity) {
    for (int few = 2; ; few = CHUNK) {
      List<Reply> census = census(few);
      long excess = count(census) - capacity;
      if (excess <= 0) {
        return;
      }
      List<Idle> idle = new ArrayList<>();
      for (Reply partition : census) {
        for (List<Reply> entry : Lists.partition(partition.get(1).items(), 2)) {
          idle.add(new Idle(entry.get(0).asText(), entry.get(1).asDouble()));
        }
      }
      idle.sort(Comparator.comparingDouble(Idle::since).thenComparing(Idle::member));
      List<Call> calls = new ArrayList<>();
      for (Idle login : idle.subList(0, (int) Math.min(excess, few))) {
        String id = idIn(login.member());
        calls.add(endCall(partitionOf(id), List.of(id), new byte[0]).arg(login.member()));
      }
      backend.runAll(calls);
      if (excess <= few) {
        return;
      }
    }
  }

  private List<Reply> census(int longestIdle) {
    List<Reply> replies;
    do {
      replies =
          backend.runAll(
              Lists.transform(partitions.all(), p -> TIDY.call(keysOf(p)).arg(longestIdle)));
    } while (replies.stream().anyMatch(reply -> reply.size() == 0));
    return replies;
  }

  private static long count(List<Reply> census) {
    return census.stream().mapToLong(partition -> partition.get(0).asLong()).sum();
  }

  private Call endCall(Key partition, List<String> ids, byte[] digest) {
    List<Key> keys = new ArrayList<>(Lists.transform(ids, partition::part));
    keys.addAll(keysOf(partition));
    return END.call(keys).arg(digest);
  }

  private static String idIn(String member) {
    return member.substring(member.length() - Tokens.ID_LENGTH);
  }

  /** Each start tidies its partition, and this one where no login starts any more. */
  private static void sweep(Backend backend, Key key) {
    boolean more = key.toString().endsWith("}");
    while (more) {
      more = backend.run(TIDY.call(keysOf(key)).arg(1)).size() == 0;
    }
  }
}
