package dev.redisrecipes.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words of a command or of a script call. */
public final class Words {
  private static final byte[] EVAL = bytes("EVAL");
  private static final byte[] EVALSHA = bytes("EVALSHA");

  private final byte[] nameOrSha;
  private final byte @Nullable [] source;
  private final int keyCount;
  private final List<byte[]> rest;

  private Words(byte[] nameOrSha, byte @Nullable [] source, int keyCount, List<byte[]> rest) {
    this.nameOrSha = nameOrSha;
    this.source = source;
    this.keyCount = keyCount;
    this.rest = rest;
  }

  public static Words command(String name, List<byte[]> rest) {
    return new Words(bytes(name), null, 0, rest);
  }

  public static Words script(
      byte[] sha, byte[] source, int keyCount, List<byte[]> keysThenArguments) {
    return new Words(sha, source, keyCount, keysThenArguments);
  }

  static List<byte[]> of(Object... words) {
    return Arrays.stream(words).map(Words::bytes).toList();
  }

  static byte[] bytes(Object word) {
    return word.toString().getBytes(UTF_8);
  }

  long size() {
    long size = 0;
    for (byte[] word : rest) {
      size += word.length + 8;
    }
    return size;
  }

  /** The words to send, with the core's own key and arguments after the script's. */
  List<byte[]> render(
      boolean withSource, Receipts.@Nullable Receipt receipt, @Nullable Long deadlineMillis) {
    List<byte[]> words = new ArrayList<>(rest.size() + 8);
    if (source == null) {
      words.add(nameOrSha);
    } else {
      Collections.addAll(
          words,
          withSource ? EVAL : EVALSHA,
          withSource ? source : nameOrSha,
          bytes(keyCount + (receipt == null ? 0 : 1)));
    }
    words.addAll(rest);
    if (receipt != null) {
      words.add(3 + keyCount, bytes(receipt.key()));
      Collections.addAll(words, bytes(String.join(" ", receipt.spent())), bytes(receipt.id()));
    }
    if (deadlineMillis != null) {
      words.add(bytes(deadlineMillis));
    }
    return words;
  }
}
