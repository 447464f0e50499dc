package dev.redisrecipes.social;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.spi.Limits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An article to be posted. It is immutable, and its texts and attributes may have 64 KiB together.
 */
public final class NewArticle {
  static final int MOST_GROUPS = 100;

  final String author;
  final String title;
  final String link;
  final Map<String, String> attributes;
  final List<String> groups;
  final @Nullable String id;

  private NewArticle(
      String author,
      String title,
      String link,
      Map<String, String> attributes,
      List<String> groups,
      @Nullable String id) {
    this.author = Limits.name(author, "author");
    this.title = requireNonNull(title, "The title is null");
    this.link = requireNonNull(link, "The link is null");
    this.attributes = attributes;
    this.groups = groups;
    this.id = id;
  }

  /** The link may be empty. */
  public static NewArticle of(String author, String title, String link) {
    return new NewArticle(author, title, link, Map.of(), List.of(), null);
  }

  /** Your own id. Posting it again gives the first article. */
  public NewArticle withId(String id) {
    return new NewArticle(
        author, title, link, attributes, groups, Limits.name(id, "id of an article"));
  }

  public NewArticle withAttributes(Map<String, String> attributes) {
    return new NewArticle(author, title, link, Content.copyOf(attributes), groups, id);
  }

  /** The groups that it starts in: up to 100. */
  public NewArticle withGroups(Collection<String> groups) {
    List<String> distinct = Bulk.names(groups, "group");
    Limits.between(distinct.size(), 0, MOST_GROUPS, "count of an article's groups");
    return new NewArticle(author, title, link, attributes, distinct, id);
  }
}
