package dev.redisrecipes.counters;

import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * One sorted set, read anew at each call. It holds each score times the sign that puts the best
 * first.
 */
final class LiveRanking extends Ranking {
  private static final Script AROUND = Script.load(LiveRanking.class, "around", Effect.READ);

  private final Backend backend;
  private final Key key;
  private final int sign;
  private final BooleanSupplier isReadable;

  LiveRanking(Backend backend, Key key, int sign, BooleanSupplier isReadable) {
    this.backend = backend;
    this.key = key;
    this.sign = sign;
    this.isReadable = isReadable;
  }

  @Override
  public long size() {
    return isReadable.getAsBoolean()
        ? backend.run(Call.command(Effect.READ, "ZCARD").key(key)).asLong()
        : 0;
  }

  @Override
  List<Standing> range(long firstIndex, int count) {
    Call range =
        Call.command(Effect.READ, "ZRANGE")
            .key(key)
            .arg(firstIndex)
            .arg(firstIndex + count - 1)
            .arg("WITHSCORES");
    return isReadable.getAsBoolean() ? standings(firstIndex, backend.run(range)) : List.of();
  }

  @Override
  List<Standing> neighbourhood(String member, int eachSide) {
    if (!isReadable.getAsBoolean()) {
      return List.of();
    }
    Reply reply = backend.run(AROUND.call(key).arg(member).arg(eachSide));
    return standings(reply.get(0).asLong(), reply.get(1));
  }

  /**
   * By a scan, which misses nobody whose rank changes meanwhile. It reads the primary, where its
   * cursor is valid.
   */
  Map<String, Long> scores() {
    Map<String, Long> scores = new HashMap<>();
    String cursor = "0";
    do {
      Reply page =
          backend.run(
              Call.command(Effect.FRESH_READ, "ZSCAN").key(key).arg(cursor).arg("COUNT").arg(500));
      standings(0, page.get(1)).forEach(each -> scores.put(each.member(), each.score()));
      cursor = page.get(0).asText();
    } while (!cursor.equals("0"));
    return scores;
  }

  /** The scores of those of these members who have one. */
  Map<String, Long> scoresOf(List<String> members) {
    List<Reply> replies =
        backend.runAll(
            Lists.transform(
                Lists.partition(members, 500),
                some -> {
                  Call call = Call.command(Effect.READ, "ZMSCORE").key(key);
                  some.forEach(call::arg);
                  return call;
                }));
    Iterator<Reply> stored = replies.stream().flatMap(reply -> reply.items().stream()).iterator();
    Map<String, Long> scores = new HashMap<>();
    for (String member : members) {
      Reply score = stored.next();
      if (!score.isNil()) {
        scores.put(member, sign * (long) score.asDouble());
      }
    }
    return scores;
  }

  private List<Standing> standings(long firstIndex, Reply membersAndScores) {
    List<Reply> flat = membersAndScores.flatItems();
    return IntStream.range(0, flat.size() / 2)
        .mapToObj(
            i ->
                new Standing(
                    firstIndex + i + 1,
                    flat.get(2 * i).asText(),
                    sign * (long) flat.get(2 * i + 1).asDouble()))
        .toList();
  }
}
