package dev.redisrecipes.internal;

import dev.redisrecipes.Durability;

/**
 * What a server was last seen to be.
 *
 * @param replicas how many are online
 * @param keepingUp how many of those have answered lately, but at least one of them
 * @param doubted whether a failover may have replaced this primary
 * @param canConfirm whether it allows {@code WAIT}, or {@code WAITAOF} where that is asked for
 * @param eviction the policy in force if it may evict any key, or else empty
 * @param unfit why no call can work here, or else empty
 */
record Standing(
    boolean primary,
    int replicas,
    int keepingUp,
    boolean doubted,
    boolean canConfirm,
    String eviction,
    String unfit) {
  Standing trusted() {
    return new Standing(primary, replicas, keepingUp, false, canConfirm, eviction, unfit);
  }

  /** Whether a vital write has to be followed by {@code WAIT}. */
  boolean confirms(Durability durability) {
    return canConfirm && (durability.needsFsync() || durability.replicasNeeded(keepingUp) > 0);
  }

  /** Why a vital write has to wait before it is sent, or else empty. */
  String holdsVitalWrites(Durability durability) {
    if (doubted && !durability.equals(Durability.none())) {
      return "it is not yet sure to be the primary, since a failover may be under way";
    }
    int needed = durability.replicasNeeded(keepingUp);
    return canConfirm && needed > replicas
        ? "it has " + replicas + " replicas online, but " + durability + " needs more"
        : "";
  }
}
