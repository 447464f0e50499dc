package dev.redisrecipes.internal;

import dev.redisrecipes.Durability;
import java.time.Duration;
import java.util.List;

/** The commands that follow a batch of vital writes, and what their replies mean. */
final class Confirmation {
  /** One wait is short, so that a lost replica or a failover is noticed between two. */
  static final Duration SLICE = Duration.ofMillis(100);

  enum Verdict {
    CONFIRMED,
    NOT_YET,
    /** The server has changed, so the writes must be sent again. */
    VOID
  }

  private final Inspector inspector;
  private final Durability durability;
  private final Standing standing;
  private final int needed;
  private final boolean countsReplicas;

  Confirmation(Inspector inspector, Durability durability, Standing standing) {
    this.inspector = inspector;
    this.durability = durability;
    this.standing = standing;
    this.needed = durability.replicasNeeded(standing.keepingUp());
    // A spare replica goes on confirming after another has been promoted, so see that none has
    // left.
    this.countsReplicas = standing.replicas() > needed && !inspector.hidesInfo();
  }

  /** Finds out whether the server can confirm at all, and waits for no replica. */
  static List<byte[]> probe(Durability durability) {
    return durability.needsFsync() ? Words.of("WAITAOF", 1, 0, 1) : Words.of("WAIT", 0, 1);
  }

  List<List<byte[]>> commands() {
    List<byte[]> wait =
        durability.needsFsync()
            ? Words.of("WAITAOF", 1, needed, SLICE.toMillis())
            : Words.of("WAIT", needed, SLICE.toMillis());
    return countsReplicas ? List.of(wait, Words.of("INFO", "replication")) : List.of(wait);
  }

  /** Reads the replies to {@link #commands}. */
  Verdict read(Link link) {
    Answer waited = new Answer(link.read());
    boolean oneLeft =
        countsReplicas
            && Inspector.onlineReplicas(new Answer(link.read()).info()).size()
                < standing.replicas();
    Standing now = inspector.standing();
    if (waited.isError()
        || oneLeft
        || now.doubted()
        || !now.primary()
        || durability.replicasNeeded(now.keepingUp()) != needed) {
      return Verdict.VOID;
    }
    List<Answer> counts = waited.items();
    boolean confirmed =
        durability.needsFsync()
            ? counts.get(0).number() > 0 && counts.get(1).number() >= needed
            : waited.number() >= needed;
    return confirmed ? Verdict.CONFIRMED : Verdict.NOT_YET;
  }
}
