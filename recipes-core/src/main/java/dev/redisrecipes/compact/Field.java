package dev.redisrecipes.compact;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;

/** A key of a sharded hash or a member of a sharded set, and where it belongs. */
final class Field {
  /** A place is a partition's number, followed by this many bits of position within it. */
  static final int POSITION_BITS = 52;

  /** The order of iteration, which no split changes. */
  static final Comparator<Field> ORDER =
      Comparator.<Field>comparingLong(field -> field.place)
          .thenComparing(field -> field.name, Arrays::compare);

  static final int LONGEST_IN_A_LISTPACK = 64;
  private static final int FIRST_RESERVED_BYTE = 0xFE;
  private static final byte[] DIGEST = {(byte) 0xFF};
  private static final byte[] NOTHING = {};

  final byte[] name;

  /**
   * What the shard holds: the name, or its digest if the name is long or could be taken for a mark.
   */
  final byte[] stored;

  final long place;
  private final boolean isDigest;

  @SuppressWarnings(
      "deprecation") // SHA-1 is the one hash that Lua in Redis has, and it guards nothing.
  Field(byte[] name, int partitions) {
    this.name = name;
    this.isDigest =
        name.length == 0
            || name.length > LONGEST_IN_A_LISTPACK
            || Byte.toUnsignedInt(name[0]) >= FIRST_RESERVED_BYTE;
    this.stored =
        isDigest ? Bytes.concat(DIGEST, Hashing.sha256().hashBytes(name).asBytes()) : name;
    ByteBuffer hash = ByteBuffer.wrap(Hashing.sha1().hashBytes(stored).asBytes());
    long position = hash.getLong() >>> (Long.SIZE - POSITION_BITS);
    this.place = startOf(Math.floorMod(hash.getInt(), partitions)) | position;
  }

  /** Whether what a shard holds stands for another name. */
  static boolean isDigest(byte[] stored) {
    return stored.length > 0 && stored[0] == DIGEST[0];
  }

  static long startOf(int partition) {
    return (long) partition << POSITION_BITS;
  }

  static int partitionOf(long place) {
    return (int) (place >>> POSITION_BITS);
  }

  byte[] nameIfDigest() {
    return isDigest ? name : NOTHING;
  }
}
