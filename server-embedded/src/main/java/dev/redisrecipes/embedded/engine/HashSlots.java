package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.List;

/** Cluster's mapping of keys to slots. */
public final class HashSlots {
  public static final int COUNT = 16384;

  private HashSlots() {}

  public static int of(String key) {
    int open = key.indexOf('{');
    int close = open < 0 ? -1 : key.indexOf('}', open);
    String tag = close > open + 1 ? key.substring(open + 1, close) : key;
    int crc = 0;
    for (int i = 0; i < tag.length(); i++) {
      crc ^= tag.charAt(i) << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
      }
    }
    return crc & (COUNT - 1);
  }

  public static void requireOne(List<String> keys) {
    if (keys.size() > 1 && keys.stream().mapToInt(HashSlots::of).distinct().count() > 1) {
      throw new CommandError("CROSSSLOT Keys in request don't hash to the same slot");
    }
  }
}
