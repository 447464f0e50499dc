package dev.redisrecipes.social;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.redisrecipes.spi.Reply;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A post's entry in a timeline: a header, which also begins the stored post, and its id. Entries
 * are ordered by their bytes. The stamp tells a post from an earlier one with the same id.
 */
final class PostRef implements Comparable<PostRef> {
  static final int LEAST_BYTES = 18;
  private static final int NUMBER_BYTES = 7;

  final byte[] bytes;
  final String author;
  final String id;
  private final long micros;
  private final long stamp;
  private final int headerBytes;

  PostRef(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    this.bytes = bytes;
    this.micros = Packed.number(in, NUMBER_BYTES);
    this.stamp = Packed.number(in, NUMBER_BYTES);
    this.author = Packed.name(in);
    this.headerBytes = in.position();
    this.id = Packed.text(in, in.remaining());
  }

  static List<PostRef> allOf(Reply array) {
    return array.items().stream().map(ref -> new PostRef(ref.asBytes())).toList();
  }

  /** The opposite of {@link #words}. */
  static PostRef of(List<String> words) {
    byte[] author = words.get(2).getBytes(UTF_8);
    ByteBuffer header = ByteBuffer.allocate(2 * NUMBER_BYTES + Short.BYTES);
    for (String number : words.subList(0, 2)) {
      header.put(Longs.toByteArray(Long.parseLong(number)), 1, NUMBER_BYTES);
    }
    header.putShort((short) author.length);
    return new PostRef(Bytes.concat(header.array(), author, words.get(3).getBytes(UTF_8)));
  }

  /** As it stands in a step. */
  List<String> words() {
    return List.of(Long.toString(micros), Long.toString(stamp), author, id);
  }

  byte[] header() {
    return Arrays.copyOf(bytes, headerBytes);
  }

  /** Whether a stored post is the one that this stands for. */
  boolean begins(byte[] post) {
    return post.length >= headerBytes && Arrays.equals(bytes, 0, headerBytes, post, 0, headerBytes);
  }

  @Override
  public int compareTo(PostRef other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PostRef that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
