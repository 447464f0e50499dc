package dev.redisrecipes.social;

import dev.redisrecipes.spi.Limits;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message to be sent. It is immutable, and its text and attributes may have 64 KiB together. */
public final class NewMessage {
  final Content content;
  final @Nullable String id;

  private NewMessage(Content content, @Nullable String id) {
    this.content = content;
    this.id = id;
  }

  public static NewMessage of(String text) {
    return new NewMessage(new Content(text, Map.of()), null);
  }

  /** Your own id. For a day, this sender's repeat of it in this room adds no second message. */
  public NewMessage withId(String id) {
    return new NewMessage(content, Limits.name(id, "id of a message"));
  }

  public NewMessage withAttributes(Map<String, String> attributes) {
    return new NewMessage(new Content(content.text(), attributes), id);
  }
}
