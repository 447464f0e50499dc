package dev.redisrecipes.search;

import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Script;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes a segment's pages to Redis in bounded calls. The last of them travel with the script that
 * makes it visible.
 */
final class Upload {
  static final int PAGES_A_CALL = 64;

  private static final Script CLAIM = Script.load(Upload.class, "claim", Effect.ONCE);
  private static final Script UPLOAD = Script.load(Upload.class, "upload", Effect.REPEATABLE);
  private static final Script TIDY = Script.load(Upload.class, "tidy", Effect.REPEATABLE);

  private final Partition partition;
  private final String name = SegmentFile.newName();
  private final boolean isMerge;
  private boolean claimed;
  private int sent;

  Upload(Partition partition, boolean isMerge) {
    this.partition = partition;
    this.isMerge = isMerge;
  }

  /**
   * Deletes the pages of merged segments and abandoned uploads, and those of one more upload if it
   * is named.
   */
  static void tidy(Partition partition, String abandoned) {
    long more;
    do {
      more = partition.backend.run(TIDY.call(partition.key).arg(abandoned)).asLong();
    } while (more == 1);
  }

  /**
   * Records the upload, so that it can be cleared up after a crash. The rest of the arguments are
   * those of claim.lua.
   */
  boolean claim(Consumer<Call> terms) {
    Call call = CLAIM.call(partition.key).arg(name).arg(isMerge);
    terms.accept(call);
    claimed = partition.backend.run(call).asLong() == 1;
    return claimed;
  }

  /**
   * Sends the file, and returns the start of the script's call, or nothing if Redis no longer has
   * the claim.
   */
  Optional<Call> send(SegmentFile file, Script last) {
    try {
      while (file.pages - sent > PAGES_A_CALL) {
        Call call = withPages(UPLOAD.call(partition.key), file, sent + PAGES_A_CALL).arg(isMerge);
        if (partition.backend.run(call).asLong() == 0) {
          return Optional.empty();
        }
        sent += PAGES_A_CALL;
      }
    } catch (RefusedException e) {
      // A full Redis gets back at once what it has taken so far.
      tidy(partition, name);
      throw e;
    }
    return Optional.of(withPages(last.call(partition.key), file, file.pages));
  }

  void abandon() {
    if (claimed) {
      tidy(partition, name);
    }
  }

  private Call withPages(Call call, SegmentFile file, int upTo) {
    call.arg(name).arg(claimed).arg(file.headPages).arg(sent).arg(upTo - sent);
    for (int page = sent + 1; page <= upTo; page++) {
      call.arg(file.page(page));
    }
    return call;
  }
}
