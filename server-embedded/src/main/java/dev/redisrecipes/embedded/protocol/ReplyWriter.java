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
    } else if (reply instanceof Reply.Status status) {
      line('+', status.text());
    } else if (reply instanceof Long || reply instanceof Integer) {
      output.appendLine(':', ((Number) reply).longValue());
    } else if (reply instanceof Boolean flag) {
      output.appendLine(':', flag ? 1 : 0);
    } else if (reply instanceof Reply.Null) {
      line(resp3 ? '_' : reply == Reply.NIL ? '$' : '*', resp3 ? "" : "-1");
    } else if (reply instanceof Double number) {
      typed(',', Numbers.format(number), resp3);
    } else if (reply instanceof CommandError error) {
      line('-', error.text());
    } else if (reply instanceof Reply.Verbatim verbatim) {
      bulk(
          resp3 ? '=' : '$',
          resp3
              ? (verbatim.format() + "   ").substring(0, 3) + ":" + verbatim.text()
              : verbatim.text());
    } else if (reply instanceof Reply.Decimal decimal) {
      typed(',', decimal.text(), resp3);
    } else if (reply instanceof Reply.BigNumber number) {
      typed('(', number.digits(), resp3);
    } else if (reply instanceof Reply.Truth truth) {
      if (resp3) {
        line('#', truth.value() ? "t" : "f");
      } else {
        write(truth.value(), false);
      }
    } else {
      aggregate(Reply.shape(reply, resp3), resp3);
    }
  }

  private void aggregate(Object reply, boolean resp3) {
    List<?> items =
        reply instanceof Reply.Aggregate aggregate ? aggregate.items() : (List<?>) reply;
    if (resp3 && reply instanceof Reply.Mapping) {
      output.appendLine('%', items.size() / 2);
    } else if (!(reply instanceof Reply.Several)) {
      output.appendLine(
          !resp3 || reply instanceof List ? '*' : reply instanceof Reply.Push ? '>' : '~',
          items.size());
    }
    for (Object item : items) {
      write(item, resp3);
    }
  }

  /** A type that RESP2 lacks, and sends as a string. */
  private void typed(char type, String text, boolean resp3) {
    if (resp3) {
      line(type, text);
    } else {
      bulk('$', text);
    }
  }

  private void bulk(char type, String text) {
    output.appendLine(type, text.length());
    output.appendLine(text);
  }

  private void line(char type, String text) {
    output.append(type);
    output.appendLine(text.replace('\r', ' ').replace('\n', ' '));
  }
}
