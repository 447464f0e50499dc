package dev.redisrecipes.benchmarks.queues;

import static java.time.Duration.ofSeconds;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.benchmarks.MainCalls;
import dev.redisrecipes.queues.CancelResult;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.JobState;
import dev.redisrecipes.queues.RescheduleResult;
import dev.redisrecipes.queues.Schedule;
import dev.redisrecipes.queues.Topic;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import redis.clients.jedis.PipeliningBase;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.ListDirection;
import redis.clients.jedis.params.ZAddParams;

/**
 * The calls of the queue and the topic. The bare queue is a sorted set of ids and a hash of
 * payloads.
 */
public final class QueueCalls extends MainCalls {
  private static final String PAYLOAD = "x".repeat(100);
  private static final Duration LATER = Duration.ofDays(1);

  @Override
  protected List<Pair> prepare(Recipes recipes, UnifiedJedis jedis, int entries) {
    JobQueue<String> delayed = JobQueue.of(recipes, "delayed", String.class);
    JobQueue<String> busy = JobQueue.of(recipes, "busy", String.class);
    Topic<String> topic = Topic.of(recipes, "news", String.class);
    List<String> ids =
        delayed.addAll(
            Collections.nCopies(entries, PAYLOAD), JobOptions.defaults().withDelay(LATER));
    inPipeline(jedis, all -> ids.forEach(id -> add(all, id)));
    busy.addAll(Collections.nCopies(entries, PAYLOAD));
    jedis.lpush("busy", words(Collections.nCopies(entries, PAYLOAD)));
    Schedule yearly = Schedule.cron("0 0 1 1 *", ZoneOffset.UTC);
    return List.of(
        new Pair(
            "JobQueue.add, poll, acknowledge",
            i -> {
              busy.add(PAYLOAD);
              return busy.poll(ofSeconds(5)).orElseThrow().acknowledge();
            },
            "LPUSH; LMOVE; LREM",
            i -> {
              jedis.lpush("busy", PAYLOAD);
              return jedis.lrem(
                      "running",
                      1,
                      jedis.lmove("busy", "running", ListDirection.RIGHT, ListDirection.LEFT))
                  == 1;
            }),
        new Pair(
            "JobQueue.add, cancel",
            i ->
                delayed.cancel(delayed.add(PAYLOAD, JobOptions.defaults().withDelay(LATER)))
                    == CancelResult.CANCELLED,
            "HSET, ZADD; HDEL, ZREM",
            i ->
                inMulti(jedis, all -> add(all, "new" + i))
                    && inMulti(
                        jedis,
                        all -> {
                          all.hdel("payloads", "new" + i);
                          all.zrem("due", "new" + i);
                        })),
        new Pair(
            "JobQueue.find",
            i -> delayed.find(ids.get(i)).isPresent(),
            "HGET, ZSCORE",
            i ->
                inPipeline(
                    jedis,
                    all -> {
                      all.hget("payloads", ids.get(i));
                      all.zscore("due", ids.get(i));
                    })),
        new Pair(
            "JobQueue.jobs",
            i -> delayed.jobs(JobState.DELAYED, 20).items().size() == 20,
            "ZRANGE; HMGET",
            i -> jedis.hmget("payloads", words(jedis.zrange("due", 0, 19))).size() == 20),
        new Pair(
            "JobQueue.counts",
            i -> delayed.counts().delayed() == entries,
            "two LLEN, ZCARD",
            i ->
                inPipeline(
                    jedis,
                    all -> {
                      all.llen("busy");
                      all.llen("running");
                      all.zcard("due");
                    })),
        new Pair(
            "JobQueue.reschedule",
            i -> delayed.reschedule(ids.get(i), LATER) == RescheduleResult.RESCHEDULED,
            "ZADD XX",
            act(
                i ->
                    jedis.zadd(
                        "due", (double) System.nanoTime(), ids.get(i), new ZAddParams().xx()))),
        new Pair(
            "JobQueue.pause, resume",
            act(
                i -> {
                  delayed.pause();
                  delayed.resume();
                }),
            "SET; DEL",
            act(
                i -> {
                  jedis.set("paused", "1");
                  jedis.del("paused");
                })),
        new Pair(
            "JobQueue.schedule, unschedule",
            act(
                i -> {
                  delayed.schedule("task" + i, yearly, PAYLOAD);
                  delayed.unschedule("task" + i);
                }),
            "HSET, ZADD; HDEL, ZREM",
            i ->
                inMulti(jedis, all -> add(all, "task" + i))
                    && inMulti(
                        jedis,
                        all -> {
                          all.hdel("payloads", "task" + i);
                          all.zrem("due", "task" + i);
                        })),
        new Pair(
            "Topic.publish",
            act(i -> topic.publish(PAYLOAD)),
            "PUBLISH",
            i -> jedis.publish("news", PAYLOAD) == 0));
  }

  private static void add(PipeliningBase commands, String id) {
    commands.hset("payloads", id, PAYLOAD);
    commands.zadd("due", (double) System.nanoTime(), id);
  }
}
