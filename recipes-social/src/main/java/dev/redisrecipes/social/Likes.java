package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Relation.Link;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Reply;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who likes what, for any ids of users and items.
 *
 * <ul>
 *   <li><b>Truth and copies.</b> A like is one script on the user's list, which also records that
 *       the item's list must follow. The call does that before it returns. After a crash or an
 *       outage, any instance with a handle does within seconds. A count is the size of that list.
 *   <li><b>Failures.</b> Every write is vital: retried, applied once, and confirmed by a replica. A
 *       bulk call is atomic only in parts, and can be repeated.
 *   <li><b>Pages</b> are latest first, and skip or repeat nothing that stays.
 *   <li><b>Slots.</b> Users and items spread over 16 partitions by default. While one migrates, its
 *       writes can be held up until it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so nothing is evicted. A full Redis refuses likes, and
 *       still takes them back and erases. Reads write nothing.
 * </ul>
 */
public final class Likes {
  private final LikeLinks links;
  private final Relation relation;

  private Likes(Builder builder) {
    this.links =
        new LikeLinks(
            new Spread(
                builder.backend,
                "likes",
                builder.name,
                builder.partitions,
                (same, step) -> new LikeLinks(same).run(step)));
    this.relation = links.relation();
  }

  /** The likes of this name, with the default settings. */
  public static Likes of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Returns whether the like is new. */
  @CanIgnoreReturnValue
  public boolean like(String user, String item) {
    return likeAll(user, Collections.singletonList(item)) > 0;
  }

  /** Returns how many of the likes are new. */
  @CanIgnoreReturnValue
  public long likeAll(String user, Collection<String> items) {
    return change(true, user, items);
  }

  /** Returns whether there was such a like. */
  @CanIgnoreReturnValue
  public boolean unlike(String user, String item) {
    return unlikeAll(user, Collections.singletonList(item)) > 0;
  }

  /** Returns how many of the likes there were. */
  @CanIgnoreReturnValue
  public long unlikeAll(String user, Collection<String> items) {
    return change(false, user, items);
  }

  /**
   * Removes every like of an item, from its users' lists too. It takes as long as that takes, and
   * goes on in the background after a failure. Stop new likes of the item first.
   */
  public void eraseItem(String item) {
    links.eraseItem(Limits.name(item, "item"));
  }

  /** As {@link #eraseItem}, for every like by a user. */
  public void eraseUser(String user) {
    links.eraseUser(Limits.name(user, "user"));
  }

  public boolean hasLiked(String user, String item) {
    return relation.exists(Limits.name(user, "user"), Limits.name(item, "item"));
  }

  /** Those of some items that a user likes. */
  public Set<String> likedAmong(String user, Collection<String> items) {
    return relation.among(itemsOf(user), Bulk.names(items, "item"));
  }

  /** How many users like an item. */
  public long count(String item) {
    return relation.count(usersOf(item));
  }

  /** The count of each item, in their order here. */
  public Map<String, Long> counts(Collection<String> items) {
    List<String> distinct = Bulk.names(items, "item");
    Iterator<Reply> replies =
        relation
            .spread()
            .readAll(Lists.transform(distinct, item -> Relation.countOf(usersOf(item))))
            .iterator();
    Map<String, Long> counts = new LinkedHashMap<>();
    distinct.forEach(item -> counts.put(item, replies.next().asLong()));
    return counts;
  }

  /** The latest 1 to 1,000 users to like an item. */
  public Page<String> whoLiked(String item, int limit) {
    return relation.page(usersOf(item), limit, null);
  }

  public Page<String> whoLiked(String item, int limit, String cursor) {
    return relation.page(usersOf(item), limit, Bulk.cursor(cursor));
  }

  /** The latest 1 to 1,000 items that a user has liked. */
  public Page<String> likedBy(String user, int limit) {
    return relation.page(itemsOf(user), limit, null);
  }

  public Page<String> likedBy(String user, int limit, String cursor) {
    return relation.page(itemsOf(user), limit, Bulk.cursor(cursor));
  }

  /** How many items a user likes. */
  public long countLikedBy(String user) {
    return relation.count(itemsOf(user));
  }

  private long change(boolean liking, String user, Collection<String> items) {
    Limits.name(user, "user");
    List<String> distinct = Bulk.names(items, "item");
    return links.change(liking, Lists.transform(distinct, item -> new Link(user, item))).changed();
  }

  private Key itemsOf(String user) {
    return relation.forward(Limits.name(user, "user"));
  }

  private Key usersOf(String item) {
    return relation.reverse(Limits.name(item, "item"));
  }

  /** The settings of a handle. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private int partitions = Partitions.DEFAULT_COUNT;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** Over how many slots users and items spread: 1 to 1,024, and 16 by default. It is stored. */
    public Builder partitions(int count) {
      partitions = Partitions.checkCount(count);
      return this;
    }

    public Likes build() {
      return new Likes(this);
    }
  }
}
