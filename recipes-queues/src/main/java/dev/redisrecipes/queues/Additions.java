package dev.redisrecipes.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Merger;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Adds jobs. Concurrent ones share a script call, and so a receipt. */
final class Additions implements Merger.Plan<Additions.NewJob, String> {
  private static final Script ADD = Script.load(Additions.class, "add", Effect.ONCE);
  private static final int MOST_JOBS = 1000;
  private static final int MOST_GROUPS = 200;
  private static final int MOST_BYTES = 256 << 10;
  private static final int TERMS_BYTES = Short.BYTES + Integer.BYTES + 3 * Packed.TIME_BYTES;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy would be wasted.
  record NewJob(byte[] payload, JobOptions options) {}

  private final QueueKeys queue;
  private final Merger<NewJob, String> merger;

  private Additions(QueueKeys queue) {
    this.queue = queue;
    this.merger = new Merger<>(queue.backend(), MOST_GROUPS, this);
  }

  static Additions of(QueueKeys queue) {
    return queue.backend().shared(List.of(Additions.class, queue), () -> new Additions(queue));
  }

  String add(NewJob job) {
    return merger.run(job);
  }

  /** One chunk follows the other, which keeps the jobs in order. */
  List<String> addAll(List<NewJob> jobs) {
    List<String> ids = new ArrayList<>(jobs.size());
    while (ids.size() < jobs.size()) {
      List<NewJob> chunk = firstChunk(jobs.subList(ids.size(), jobs.size()));
      try {
        ids.addAll(split(chunk, queue.backend().run(merge(chunk))));
      } catch (UnavailableException | OutcomeUnknownException e) {
        if (ids.isEmpty()) {
          throw e;
        }
        throw new OutcomeUnknownException(
            "The first "
                + ids.size()
                + " of "
                + jobs.size()
                + " jobs were added. "
                + e.getMessage(),
            e);
      }
    }
    return Collections.unmodifiableList(ids);
  }

  @Override
  public Call merge(List<NewJob> jobs) {
    Call call = queue.call(ADD);
    for (List<NewJob> group : groups(jobs)) {
      JobOptions options = group.get(0).options();
      byte[] id = options.id.getBytes(UTF_8);
      ByteBuffer terms =
          ByteBuffer.allocate(TERMS_BYTES + id.length)
              .putShort((short) group.size())
              .putInt((int) Packed.rank(options.priority));
      options.due.writeTo(terms);
      Packed.put(terms, options.uniqueMicros, Packed.TIME_BYTES);
      call.arg(terms.put(id).array());
      group.forEach(job -> call.arg(job.payload()));
    }
    return call;
  }

  @Override
  public List<String> split(List<NewJob> jobs, Reply reply) {
    String prefix = StoredJob.idPrefix(reply.get(0));
    List<String> ids = new ArrayList<>(jobs.size());
    int index = 1;
    for (List<NewJob> group : groups(jobs)) {
      long number = reply.get(index++).asLong();
      for (NewJob job : group) {
        ids.add(job.options().id.isEmpty() ? prefix + number++ : job.options().id);
      }
    }
    return ids;
  }

  @Override
  public long bytes(NewJob job) {
    return (long) job.payload().length + job.options().id.length();
  }

  private List<NewJob> firstChunk(List<NewJob> jobs) {
    int size = 0;
    int groups = 0;
    for (long bytes = 0;
        size < Math.min(jobs.size(), MOST_JOBS) && groups < MOST_GROUPS && bytes < MOST_BYTES;
        size++) {
      groups += startsGroup(jobs, size) ? 1 : 0;
      bytes += bytes(jobs.get(size));
    }
    return jobs.subList(0, size);
  }

  private static List<List<NewJob>> groups(List<NewJob> jobs) {
    List<List<NewJob>> groups = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= jobs.size(); end++) {
      if (end == jobs.size() || startsGroup(jobs, end)) {
        groups.add(jobs.subList(start, end));
        start = end;
      }
    }
    return groups;
  }

  private static boolean startsGroup(List<NewJob> jobs, int index) {
    JobOptions options = jobs.get(index).options();
    return index == 0 || !options.id.isEmpty() || !options.equals(jobs.get(index - 1).options());
  }
}
