package dev.redisrecipes.internal;

import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A short hash tag for each slot. Stored keys depend on the choice, so it never changes. */
final class SlotTags {
  private static final int[] NUMBERS = new int[Protocol.CLUSTER_HASHSLOTS];

  static {
    for (int number = 1, missing = NUMBERS.length; missing > 0; number++) {
      int slot = JedisClusterCRC16.getSlot(Integer.toString(number));
      if (NUMBERS[slot] == 0) {
        NUMBERS[slot] = number;
        missing--;
      }
    }
  }

  private SlotTags() {}

  /** The key of a kind that the core keeps in a slot. */
  static String key(String namespace, String kind, int slot) {
    return namespace + ":" + kind + ":{" + NUMBERS[slot] + "}";
  }
}
