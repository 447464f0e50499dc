package dev.redisrecipes.embedded.protocol;

import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses requests as their bytes arrive. It never allocates for a length that is only claimed. */
public final class RequestReader {
  private static final int MAX_BULK = 512 << 20;
  private static final int MAX_LINE = 64 << 10;
  private static final long MAX_REQUEST = 1L << 30;

  private final ByteQueue input = new ByteQueue();
  private List<String> words = new ArrayList<>();
  private long requestBytes;
  private long missingWords;
  private int bulkLength = -1;

  /** Returns false at the end of the stream. */
  public boolean readFrom(ReadableByteChannel channel) throws IOException {
    if (requestBytes + input.size() > MAX_REQUEST) {
      throw new IOException("The client sent over 1 GiB that could not be served");
    }
    return input.readFrom(channel);
  }

  /** The next whole request, or null for now. After a {@link CommandError} the stream is lost. */
  public @Nullable List<String> next() {
    while (missingWords <= 0) {
      if (input.size() == 0) {
        return null;
      }
      boolean inline = input.peek(0) != '*';
      String line = line(inline ? "inline request" : "mbulk count string");
      if (line == null) {
        return null;
      }
      if (!inline) {
        missingWords = length(line, Long.MIN_VALUE, Integer.MAX_VALUE, "multibulk");
      } else if (!line.isBlank()) {
        return InlineRequest.split(line);
      }
    }
    for (; missingWords > 0; missingWords--) {
      if (!readWord()) {
        return null;
      }
    }
    List<String> request = words;
    words = new ArrayList<>();
    requestBytes = 0;
    return request;
  }

  private boolean readWord() {
    if (bulkLength < 0) {
      String line = line("bulk count string");
      if (line == null) {
        return false;
      }
      if (!line.startsWith("$")) {
        throw malformed("expected '$', got '" + (line + " ").charAt(0) + "'");
      }
      bulkLength = (int) length(line, 0, MAX_BULK, "bulk");
    }
    if (input.size() < bulkLength + 2) {
      return false;
    }
    words.add(input.take(bulkLength, 2));
    requestBytes += bulkLength + 48L;
    bulkLength = -1;
    return true;
  }

  private @Nullable String line(String what) {
    int end = input.indexOf('\n');
    if ((end < 0 ? input.size() : end) > MAX_LINE) {
      throw malformed("too big " + what);
    }
    if (end < 0) {
      return null;
    }
    return end > 0 && input.peek(end - 1) == '\r' ? input.take(end - 1, 2) : input.take(end, 1);
  }

  private static long length(String line, long least, long most, String what) {
    Long length = Numbers.toLong(line.substring(1));
    if (length == null || length < least || length > most) {
      throw malformed("invalid " + what + " length");
    }
    return length;
  }

  static CommandError malformed(String why) {
    return new CommandError("ERR Protocol error: " + why);
  }
}
