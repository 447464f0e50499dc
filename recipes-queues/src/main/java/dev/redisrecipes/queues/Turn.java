package dev.redisrecipes.queues;

import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One call of exchange.lua. After a failure it is sent again, until Redis has answered it. */
final class Turn {
  static final int MOST_JOBS = 200;

  private static final Script EXCHANGE =
      Script.load(Turn.class, "exchange", Effect.CONFIRMED_IN_TIME);
  private static final Duration LEAST_LIMIT = Duration.ofMillis(500);

  /** What Redis answered to a session that still stands. */
  record Answer(List<StoredJob> jobs, boolean dry, long nanosUntilMore, boolean scheduleIsDue) {
    static Answer of(QueueKeys queue, Reply reply) {
      return new Answer(
          StoredJob.allOf(queue, reply.get(0)),
          reply.get(1).asLong() == 1,
          TimeUnit.MICROSECONDS.toNanos(reply.get(2).asLong()),
          reply.get(3).asLong() == 1);
    }
  }

  final List<Claim> settled;
  private final String sessionId;
  private final long serial;
  private final byte[] kept;
  private final boolean keepsSuspect;

  Turn(String sessionId, long serial, List<Claim> settled, Collection<Claim> kept) {
    this.sessionId = sessionId;
    this.serial = serial;
    this.settled = settled;
    ByteBuffer fields = ByteBuffer.allocate(kept.size() * Packed.NUMBER_BYTES);
    boolean suspect = false;
    for (Claim claim : kept) {
      fields.put(claim.job.field);
      suspect |= claim.job.isSuspect;
    }
    this.kept = fields.array();
    this.keepsSuspect = suspect;
  }

  Call toCall(QueueKeys queue, Policy policy, int wanted) {
    List<byte[]> deleted = new ArrayList<>(settled.size());
    List<byte[]> others = new ArrayList<>();
    for (Claim claim : settled) {
      if (claim.job.isPlain && claim.verdict().outcome() == JobOutcome.COMPLETED) {
        deleted.add(claim.job.field);
      } else {
        others.add(claim.verdict().pack(claim.job));
      }
    }
    Call call =
        queue
            .call(EXCHANGE)
            .arg(sessionId)
            .arg(serial)
            .arg(Packed.micros(policy.lease()))
            .arg(wanted)
            .arg(!keepsSuspect)
            .arg(policy.lostLeases())
            .arg(kept)
            .arg(deleted.size());
    deleted.forEach(call::arg);
    others.forEach(call::arg);
    // A short lease cannot afford to wait long on a connection that has gone silent.
    Duration third = Duration.ofNanos(policy.lease().toNanos() / 3);
    return call.within(third.compareTo(LEAST_LIMIT) > 0 ? third : LEAST_LIMIT);
  }
}
