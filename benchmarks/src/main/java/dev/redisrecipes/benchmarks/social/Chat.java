package dev.redisrecipes.benchmarks.social;

import static com.google.common.base.Preconditions.checkState;

import com.google.gson.Gson;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Contender;
import dev.redisrecipes.benchmarks.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.resps.Tuple;

/** Sending and reading 100-byte messages, against the textbook's lock, counter and sorted set. */
public final class Chat implements Scenario {
  private static final String TEXT = "x".repeat(100);
  private static final int PAGE = 20;
  private static final int THREADS = 64;

  private record Stored(long id, String sender, long time, String text) {}

  private static final class Textbook {
    private static final Gson GSON = new Gson();
    private final UnifiedJedis jedis;
    private final String release;

    Textbook(UnifiedJedis jedis) {
      this.jedis = jedis;
      this.release =
          jedis.scriptLoad(
              "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])");
    }

    long send(String room, String sender) {
      String token = Long.toString(ThreadLocalRandom.current().nextLong());
      while (jedis.set("lock:" + room, token, SetParams.setParams().nx().px(10_000)) == null) {
        LockSupport.parkNanos(1_000_000);
      }
      long id = jedis.incr("ids:" + room);
      jedis.zadd(
          "messages:" + room,
          (double) id,
          GSON.toJson(new Stored(id, sender, System.currentTimeMillis(), TEXT)));
      jedis.evalsha(release, List.of("lock:" + room), List.of(token));
      return id;
    }

    List<Stored> unread(String user) {
      List<Tuple> marks = jedis.zrangeWithScores("seen:" + user, 0, -1);
      List<Response<List<String>>> rooms = new ArrayList<>();
      try (AbstractPipeline pipeline = jedis.pipelined()) {
        for (Tuple mark : marks) {
          rooms.add(
              pipeline.zrangeByScore(
                  "messages:" + mark.getElement(), "(" + mark.getScore(), "+inf", 0, PAGE));
        }
      }
      return decode(rooms.stream().flatMap(room -> room.get().stream()).toList());
    }

    List<Stored> history(String room) {
      return decode(jedis.zrevrange("messages:" + room, 0, PAGE - 1));
    }

    private static List<Stored> decode(List<String> messages) {
      return messages.stream().map(json -> GSON.fromJson(json, Stored.class)).toList();
    }
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    var chat = dev.redisrecipes.social.Chat.of(bench.recipes(), "chat");
    UnifiedJedis jedis = bench.jedis(THREADS);
    Textbook textbook = new Textbook(jedis);
    for (int i = 0; i < THREADS; i++) {
      chat.createRoom("busy" + i, List.of("ada", "bob"));
      chat.createRoom("read" + i, List.of("ada", "reader" + i));
      jedis.zadd("seen:reader" + i, 0, "read" + i);
      for (int message = 0; message < PAGE; message++) {
        chat.send("read" + i, "ada", TEXT);
        checkState(textbook.send("read" + i, "ada") > 0);
      }
    }
    ToLongFunction<String> ourSend = room -> chat.send(room, "ada", TEXT).id();
    ToLongFunction<String> theirSend = room -> textbook.send(room, "ada");
    for (int threads : List.of(1, THREADS)) {
      bench.race(
          "send, threads: " + threads,
          threads,
          sending("Recipes", THREADS, ourSend),
          sending("textbook", THREADS, theirSend));
      bench.race(
          "20 unread, threads: " + threads,
          threads,
          reading("Recipes", thread -> chat.unread("reader" + thread, PAGE)),
          reading("textbook", thread -> textbook.unread("reader" + thread)));
      bench.race(
          "20 of a history, threads: " + threads,
          threads,
          reading("Recipes", thread -> chat.history("read" + thread, "ada", PAGE).items()),
          reading("textbook", thread -> textbook.history("read" + thread)));
    }
    bench.race(
        "send, 16 threads in one room",
        16,
        sending("Recipes", 1, ourSend),
        sending("textbook", 1, theirSend));
  }

  private static Contender sending(String name, int rooms, ToLongFunction<String> send) {
    return new Contender(
        name,
        thread -> {
          AtomicLong last = new AtomicLong();
          return () -> {
            long id = send.applyAsLong("busy" + thread % rooms);
            checkState(id > last.getAndSet(id), "The ids do not rise");
          };
        });
  }

  static Contender reading(String name, IntFunction<List<?>> read) {
    return new Contender(
        name, thread -> () -> checkState(read.apply(thread).size() == PAGE, "A page is not full"));
  }
}
