package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;

import dev.redisrecipes.spi.Limits;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A post to be made. It is immutable, and its text and attributes may have 64 KiB together. */
public final class NewPost {
  private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

  final String author;
  final Content content;
  final @Nullable String id;
  final @Nullable Instant time;

  private NewPost(String author, Content content, @Nullable String id, @Nullable Instant time) {
    this.author = author;
    this.content = content;
    this.id = id;
    this.time = time;
  }

  public static NewPost of(String author, String text) {
    return new NewPost(Limits.name(author, "author"), new Content(text, Map.of()), null, null);
  }

  /** A post with no text, which stands for a row of your own database. */
  public static NewPost reference(String author, String id, Instant time) {
    return of(author, "").withId(id).withTime(time);
  }

  /** Your own id, which no other post may have. Posting it again gives the first post. */
  public NewPost withId(String id) {
    return new NewPost(author, content, Limits.name(id, "id of a post"), time);
  }

  /** The time by which it is ordered, from 1970 to 2200, in place of the server's. */
  public NewPost withTime(Instant time) {
    checkArgument(
        !time.isBefore(Instant.EPOCH) && time.isBefore(LATEST),
        "The time of a post must be from 1970 to 2200, but is %s",
        time);
    return new NewPost(author, content, id, time);
  }

  public NewPost withAttributes(Map<String, String> attributes) {
    return new NewPost(author, new Content(content.text(), attributes), id, time);
  }
}
