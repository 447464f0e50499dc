package dev.redisrecipes.embedded.protocol;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/** Encodes replies, and holds them until the socket takes them. */
public final class ReplyWriter {
  private final ByteQueue output = new ByteQueue();

  public int pendingBytes() {
    return output.size();
  }

  public void writeTo(WritableByteChannel channel) throws IOException {
    output.writeTo(channel);
  }

  /** Adds one of the values that {@link Reply} lists. */
  public void write(Object reply, boolean resp3) {
    if (reply instanceof String text) {
      bulk('$', text);
    } else if (reply instanceof Long || reply instanceof Integer) {
      line(':', reply.toString());
    } else if (reply instanceof Boolean flag) {
      line(':', flag ? "1" : "0");
    } else if (reply instanceof Double number) {
      if (resp3) {
        line(',', Numbers.format(number));
      } else {
        bulk('$', Numbers.format(number));
      }
    } else if (reply instanceof List<?> items) {
      aggregate('*', items.size(), items, resp3);
    } else if (reply instanceof CommandError error) {
      line('-', oneLine(error.text()));
    } else {
      writeSpecial((Reply) reply, resp3);
    }
  }

  private void writeSpecial(Reply reply, boolean resp3) {
    if (reply instanceof Reply.Status status) {
      line('+', oneLine(status.text()));
    } else if (reply instanceof Reply.Null) {
      output.append(resp3 ? "_\r\n" : reply == Reply.NIL ? "$-1\r\n" : "*-1\r\n");
    } else if (reply instanceof Reply.Verbatim verbatim) {
      bulk(resp3 ? '=' : '$', (resp3 ? "txt:" : "") + verbatim.text());
    } else if (reply instanceof Reply.Mapping map) {
      aggregate(resp3 ? '%' : '*', map.items().size() / (resp3 ? 2 : 1), map.items(), resp3);
    } else if (reply instanceof Reply.Members set) {
      aggregate(resp3 ? '~' : '*', set.items().size(), set.items(), resp3);
    } else if (reply instanceof Reply.Push push) {
      aggregate(resp3 ? '>' : '*', push.items().size(), push.items(), resp3);
    } else if (reply instanceof Reply.Pairs pairs) {
      write(resp3 ? pairs.nested() : pairs.items(), resp3);
    } else {
      ((Reply.Several) reply).items().forEach(item -> write(item, resp3));
    }
  }

  private void aggregate(char type, int count, List<?> items, boolean resp3) {
    line(type, Integer.toString(count));
    for (Object item : items) {
      write(item, resp3);
    }
  }

  private void bulk(char type, String text) {
    line(type, Integer.toString(text.length()));
    output.append(text);
    output.append("\r\n");
  }

  private void line(char type, String text) {
    output.append(type + text + "\r\n");
  }

  private static String oneLine(String text) {
    return text.replace('\r', ' ').replace('\n', ' ');
  }
}
