package dev.redisrecipes;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What must have a vital write, such as a grant or a job, before the call returns. */
public final class Durability {
  private static final int EVERY = -1;

  private final int replicas;
  private final boolean fsync;

  private Durability(int replicas, boolean fsync) {
    this.replicas = replicas;
    this.fsync = fsync;
  }

  /**
   * The default: every replica that keeps up, since a failover may promote any of them, and at
   * least one where the primary has any. It needs the server to allow {@code WAIT}.
   */
  public static Durability automatic() {
    return new Durability(EVERY, false);
  }

  /** Only the primary's memory. A failover may then lose jobs, or give a lock two holders. */
  public static Durability none() {
    return new Durability(0, false);
  }

  /** This many replicas. Vital writes fail while fewer are online. */
  public static Durability replicas(int count) {
    checkArgument(count > 0, "The count of replicas must be positive, but is %s", count);
    return new Durability(count, false);
  }

  /**
   * The same servers must also have it on disk. This takes Redis 7.2 and {@code appendonly yes}.
   */
  public Durability withFsync() {
    return new Durability(replicas, true);
  }

  /** How many replicas must have a write while this many keep up. */
  public int replicasNeeded(int keepingUp) {
    return replicas == EVERY ? keepingUp : replicas;
  }

  public boolean needsFsync() {
    return fsync;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Durability that && replicas == that.replicas && fsync == that.fsync;
  }

  @Override
  public int hashCode() {
    return Objects.hash(replicas, fsync);
  }

  @Override
  public String toString() {
    String level = replicas == 0 ? "none()" : "replicas(" + replicas + ")";
    return "Durability."
        + (replicas == EVERY ? "automatic()" : level)
        + (fsync ? ".withFsync()" : "");
  }
}
