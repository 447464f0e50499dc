package dev.redisrecipes.compact;

import java.nio.ByteBuffer;

/** Some of the cells of one block of a {@link PackedArray}, as they were read. */
final class Block {
  /** With Redis's header, this just fills an allocation of 8 KiB. */
  static final int DENSE_BYTES = 8180;

  static final int SPARSE_CELL_BYTES = 4;

  private final ByteBuffer bytes;
  private final int bits;
  private final boolean dense;
  private final int firstByte;

  private Block(byte[] bytes, int bits, boolean dense, int firstByte) {
    this.bytes = ByteBuffer.wrap(bytes);
    this.bits = bits;
    this.dense = dense;
    this.firstByte = firstByte;
  }

  static Block sparse(byte[] cells) {
    return new Block(cells, 0, false, 0);
  }

  static Block dense(byte[] slice, int bits, int firstByte) {
    return new Block(slice, bits, true, firstByte);
  }

  int get(int offset) {
    if (dense) {
      int at = offset * bits / Byte.SIZE - firstByte;
      return bits == 1 ? (bytes.get(at) >> (7 - offset % Byte.SIZE)) & 1 : bytes.getChar(at);
    }
    for (int at = 0; at < bytes.limit(); at += SPARSE_CELL_BYTES) {
      if (bytes.getChar(at) == offset) {
        return bytes.getChar(at + 2);
      }
    }
    return 0;
  }

  /** Visits the cells that are not 0, of a block that was read whole and starts at this index. */
  void forEach(long start, PackedArray.Visitor visitor) {
    if (!dense) {
      for (int at = 0; at < bytes.limit(); at += SPARSE_CELL_BYTES) {
        visitor.visit(start + bytes.getChar(at), bytes.getChar(at + 2));
      }
      return;
    }
    for (int offset = 0, end = bytes.limit() * Byte.SIZE / bits; offset < end; offset++) {
      int value = get(offset);
      if (value != 0) {
        visitor.visit(start + offset, value);
      }
    }
  }

  /** See {@link PackedArray#forEachWord}. A block of bits is a whole number of words. */
  void forEachWord(long start, PackedArray.Visitor visitor) {
    if (!dense) {
      forEach(
          start,
          (index, one) ->
              visitor.visit(index / Integer.SIZE, Integer.MIN_VALUE >>> (index % Integer.SIZE)));
      return;
    }
    for (int at = 0; at < bytes.limit(); at += Integer.BYTES) {
      if (bytes.getInt(at) != 0) {
        visitor.visit(start / Integer.SIZE + at / Integer.BYTES, bytes.getInt(at));
      }
    }
  }
}
