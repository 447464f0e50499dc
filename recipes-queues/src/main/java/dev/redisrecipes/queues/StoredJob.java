package dev.redisrecipes.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Reply;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A job as a script returned it. */
final class StoredJob {
  /** As {@code lane_of} in runs.lua has it. */
  private static final int LOSSES_OF_A_SUSPECT = 2;

  final String queue;
  final byte[] field;
  final int priority;
  final long readyMicros;
  final long addedMicros;
  final int failures;
  final boolean isSuspect;
  final String error;
  final byte[] payload;

  /** Whether its record is all that completing it has to delete. */
  final boolean isPlain;

  private final String idPrefix;
  private final String ownId;

  private StoredJob(
      String queue,
      String idPrefix,
      byte[] field,
      ByteBuffer record,
      Iterator<Reply> payloadsApart) {
    this.queue = queue;
    this.idPrefix = idPrefix;
    this.field = field;
    boolean isApart = record.getInt() > 0;
    priority = Packed.priority(Packed.get(record, Integer.BYTES));
    readyMicros = Packed.get(record, Packed.TIME_BYTES);
    addedMicros = Packed.get(record, Packed.TIME_BYTES);
    failures = record.getInt();
    isSuspect = Packed.get(record, 1) >= LOSSES_OF_A_SUSPECT;
    int idLength = record.getShort();
    int errorLength = record.getShort();
    ownId = idLength == 0 ? "" : new String(next(record, idLength), UTF_8);
    error = errorLength == 0 ? "" : new String(next(record, errorLength), UTF_8);
    payload = isApart ? payloadsApart.next().asBytes() : next(record, record.remaining());
    isPlain = !isApart && idLength == 0;
  }

  /** Reads what {@code jobs_reply} in stored.lua makes. */
  static List<StoredJob> allOf(QueueKeys queue, Reply reply) {
    String idPrefix = idPrefix(reply.get(0));
    ByteBuffer fields = ByteBuffer.wrap(reply.get(1).asBytes());
    Iterator<Reply> payloadsApart = reply.get(3).items().iterator();
    List<StoredJob> jobs = new ArrayList<>();
    for (Reply record : reply.get(2).items()) {
      jobs.add(
          new StoredJob(
              queue.name(),
              idPrefix,
              next(fields, Packed.NUMBER_BYTES),
              ByteBuffer.wrap(record.asBytes()),
              payloadsApart));
    }
    return jobs;
  }

  /**
   * A generated id begins with the time when the queue's keys were made, so that none comes twice.
   */
  static String idPrefix(Reply epoch) {
    return epoch.asLong() + "-";
  }

  String id() {
    return ownId.isEmpty() ? idPrefix + Packed.get(ByteBuffer.wrap(field), field.length) : ownId;
  }

  <T> T decode(Codec<T> codec) {
    return Payloads.decode(codec, payload, this::toString);
  }

  @Override
  public String toString() {
    return "job " + id() + " of queue " + queue;
  }

  private static byte[] next(ByteBuffer from, int length) {
    byte[] bytes = new byte[length];
    from.get(bytes);
    return bytes;
  }
}
