package dev.redisrecipes.embedded.protocol;

import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses requests as their bytes arrive. It never allocates for a length that is only claimed. */
public final class RequestReader {
  private static final int MAX_LINE = 64 << 10;
  private static final long INCOMPLETE = Long.MIN_VALUE;
  private static final long BYTES_FOR_A_WORD = 48;

  private final ByteQueue input = new ByteQueue();
  private List<String> words = List.of();
  private long requestBytes;
  private long missingWords;
  private int bulkLength = -1;

  /** Returns false at the end of the stream. */
  public boolean readFrom(ReadableByteChannel channel) throws IOException {
    return input.readFrom(channel);
  }

  public long unservedBytes() {
    return requestBytes + input.size();
  }

  /**
   * Refuses a client that has sent more than this, or than the heap can spare, without being
   * served.
   */
  public void checkBacklog(long limit) {
    if (unservedBytes() > Math.min(limit, Runtime.getRuntime().maxMemory() / 8)) {
      throw malformed(
          "the request exceeds client-query-buffer-limit, or an eighth of the JVM's heap");
    }
  }

  /** The next whole request, or null for now. After a {@link CommandError} the stream is lost. */
  public @Nullable List<String> next(long maxBulkLength) {
    while (missingWords <= 0) {
      if (input.size() == 0) {
        return null;
      }
      if (input.peek(0) == '*') {
        long count = length(Long.MIN_VALUE + 1, Integer.MAX_VALUE, "multibulk");
        if (count == INCOMPLETE) {
          return null;
        }
        missingWords = count;
        words = new ArrayList<>((int) Math.max(0, Math.min(count, 64)));
      } else {
        int end = lineEnd("inline request");
        if (end < 0) {
          return null;
        }
        String line = input.take(end, 1).trim();
        if (!line.isEmpty()) {
          return InlineRequest.split(line);
        }
      }
    }
    for (; missingWords > 0; missingWords--) {
      if (!readWord(maxBulkLength)) {
        return null;
      }
    }
    List<String> request = words;
    words = List.of();
    requestBytes = 0;
    return request;
  }

  private boolean readWord(long maxBulkLength) {
    if (bulkLength < 0) {
      if (input.size() == 0) {
        return false;
      }
      if (input.peek(0) != '$') {
        throw malformed("expected '$', got '" + (char) (input.peek(0) & 0xff) + "'");
      }
      long length = length(0, Math.min(maxBulkLength, Integer.MAX_VALUE / 2), "bulk");
      if (length == INCOMPLETE) {
        return false;
      }
      bulkLength = (int) length;
    }
    if (input.size() < bulkLength + 2) {
      return false;
    }
    words.add(input.take(bulkLength, 2));
    requestBytes += bulkLength + BYTES_FOR_A_WORD;
    bulkLength = -1;
    return true;
  }

  private int lineEnd(String what) {
    int end = input.indexOf('\n');
    if ((end < 0 ? input.size() : end) > MAX_LINE) {
      throw malformed("too big " + what);
    }
    return end;
  }

  /** Takes a line such as {@code $12}. */
  private long length(long least, long most, String what) {
    int end = lineEnd(what.equals("bulk") ? "bulk count string" : "mbulk count string");
    if (end < 0) {
      return INCOMPLETE;
    }
    int first = input.peek(1) == '-' ? 2 : 1;
    boolean valid = end - 1 > first && end - first < 19 && input.peek(end - 1) == '\r';
    long size = 0;
    for (int i = first; valid && i < end - 1; i++) {
      valid = input.peek(i) >= '0' && input.peek(i) <= '9';
      size = size * 10 + input.peek(i) - '0';
    }
    long length = first == 1 ? size : -size;
    if (!valid || length < least || length > most) {
      throw malformed("invalid " + what + " length");
    }
    input.drop(end + 1);
    return length;
  }

  static CommandError malformed(String why) {
    return new CommandError("ERR Protocol error: " + why);
  }
}
