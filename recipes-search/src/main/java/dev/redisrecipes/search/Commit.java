package dev.redisrecipes.search;

import com.google.common.collect.Lists;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.List;
import java.util.Optional;

/** One atomic write to a partition: documents put, deleted or updated. */
record Commit(String kind, SegmentFile file, List<String> ids, List<byte[]> patches) {
  /** The script spends about 2 µs on each. */
  static final int MOST_DOCUMENTS = 1000;

  private static final Script COMMIT = Script.load(Commit.class, "commit", Effect.ONCE);
  private static final SegmentFile NO_DOCUMENTS = new SegmentWriter(0, List.of()).finish(0);
  private static final int MOST_UPLOADS = 3;

  /**
   * What Redis made of it.
   *
   * @param found how many of the ids it had
   * @param compactionIsDue whether enough has been written since a writer last looked
   * @param backlog the commits since the last merge
   */
  record Outcome(long found, boolean compactionIsDue, long backlog) {}

  static Commit put(List<Document.Draft> drafts, Analysis analysis) {
    return new Commit(
        "put",
        Inversion.of(drafts, analysis),
        Lists.transform(drafts, Document.Draft::id),
        List.of());
  }

  static Commit delete(List<String> ids) {
    return new Commit("delete", NO_DOCUMENTS, ids, List.of());
  }

  static Commit update(List<Update> updates) {
    return new Commit(
        "update",
        NO_DOCUMENTS,
        Lists.transform(updates, update -> update.id),
        Lists.transform(updates, update -> update.attributes.encode()));
  }

  /** Returns nothing, having done nothing, if the partition {@code mustExist} and does not. */
  Optional<Outcome> applyTo(Partition partition, boolean mustExist) {
    for (int tries = 0; tries < MOST_UPLOADS; tries++) {
      Upload upload = new Upload(partition, false);
      if (file.pages > Upload.PAGES_A_CALL && !upload.claim(call -> call.arg(mustExist))) {
        return Optional.empty();
      }
      Call call = upload.send(file, COMMIT).orElse(null);
      if (call != null) {
        call.arg(mustExist).arg(kind).arg(ids.size());
        ids.forEach(id -> call.arg("#" + id));
        patches.forEach(call::arg);
        Reply reply = run(partition, call, upload);
        if (reply.isArray()) {
          return Optional.of(
              new Outcome(
                  reply.get(0).asLong(), reply.get(1).asLong() == 1, reply.get(2).asLong()));
        }
        if (reply.asText().equals("absent")) {
          return Optional.empty();
        }
      }
    }
    throw new UnavailableException(
        partition.key + " kept losing the pages of a large write before it was complete.", null);
  }

  private static Reply run(Partition partition, Call call, Upload upload) {
    try {
      return partition.backend.run(call);
    } catch (RefusedException e) {
      upload.abandon();
      throw e;
    }
  }
}
