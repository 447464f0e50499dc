package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Relation.Link;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Partitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Follows, posts, and each user's profile and home timeline, for any user ids.
 *
 * <ul>
 *   <li><b>Truth and copies.</b> A follow is one script on the follower's list, and a post one on
 *       the post. That script also records the rest: the list of followers, the profile and the
 *       home timelines. The call does the rest before it returns, up to 1,000 followers, and then
 *       in the background. After a crash or an outage, any instance with a handle finishes within
 *       seconds.
 *   <li><b>Failures.</b> Every write is vital: retried, applied once, and confirmed by a replica.
 *       After an {@link OutcomeUnknownException}, a post with your own id can be made again. A bulk
 *       call is atomic only in parts, and can be repeated too.
 *   <li><b>Pages</b> are full, newest first, and skip or repeat nothing that stays. A deleted or
 *       unfollowed post is gone from them at once.
 *   <li><b>Popular authors'</b> posts are not copied to followers, but merged in as they read.
 *   <li><b>Slots.</b> Users spread over 16 partitions by default. While one migrates, its calls can
 *       be held up until it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so nothing is evicted. A full Redis refuses follows and
 *       posts, and still unfollows, deletes and erases. Reads write nothing.
 * </ul>
 */
public final class Timelines {
  private final Spread spread;
  private final Reach reach;
  private final Follows follows;
  private final Relation relation;
  private final Posts posts;
  private final Feeds feeds;

  private Timelines(Builder builder) {
    this.spread =
        new Spread(
            builder.backend, "timeline", builder.name, builder.partitions, Timelines::runStep);
    this.reach = new Reach(builder.homeSize, builder.popularAbove);
    this.follows = new Follows(spread);
    this.relation = follows.relation();
    this.posts = new Posts(spread);
    this.feeds = new Feeds(spread, builder.homeSize, builder.ownPostsInHome);
  }

  /** The timelines of this name, with the default settings. */
  public static Timelines of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Follows another user, and brings in their recent posts. Returns whether the follow is new. */
  @CanIgnoreReturnValue
  public boolean follow(String follower, String followed) {
    return follows.change(true, List.of(link(follower, followed)), reach).changed() > 0;
  }

  /** Imports follows, given as whom each user follows, and returns how many are new. */
  @CanIgnoreReturnValue
  public long followAll(Map<String, ? extends Collection<String>> followedByUser) {
    List<Link> links = new ArrayList<>();
    followedByUser.forEach((user, all) -> all.forEach(followed -> links.add(link(user, followed))));
    return follows.change(true, links, reach).changed();
  }

  /** Returns whether there was such a follow. */
  @CanIgnoreReturnValue
  public boolean unfollow(String follower, String followed) {
    Link link = new Link(user(follower), user(followed));
    return follows.change(false, List.of(link), reach).changed() > 0;
  }

  /** Makes a follower unfollow a user. Nothing stops them from following again. */
  @CanIgnoreReturnValue
  public boolean removeFollower(String user, String follower) {
    return unfollow(follower, user);
  }

  public boolean isFollowing(String follower, String followed) {
    return relation.exists(user(follower), user(followed));
  }

  /** Those of some users whom the follower follows. */
  public Set<String> followedAmong(String follower, Collection<String> users) {
    return relation.among(followingOf(follower), Bulk.names(users, "user"));
  }

  /** The first 1 to 1,000 users whom this one follows, latest first. */
  public Page<String> following(String user, int limit) {
    return relation.page(followingOf(user), limit, null);
  }

  public Page<String> following(String user, int limit, String cursor) {
    return relation.page(followingOf(user), limit, Bulk.cursor(cursor));
  }

  /** The first 1 to 1,000 followers, latest first. */
  public Page<String> followers(String user, int limit) {
    return relation.page(followersOf(user), limit, null);
  }

  public Page<String> followers(String user, int limit, String cursor) {
    return relation.page(followersOf(user), limit, Bulk.cursor(cursor));
  }

  public long followingCount(String user) {
    return relation.count(followingOf(user));
  }

  public long followerCount(String user) {
    return relation.count(followersOf(user));
  }

  /** The people whom both follow. It may have to walk all that the first user follows. */
  public Page<String> followsInCommon(String user, String other, int limit) {
    return relation.inBoth(followingOf(user), followingOf(other), limit, null);
  }

  public Page<String> followsInCommon(String user, String other, int limit, String cursor) {
    return relation.inBoth(followingOf(user), followingOf(other), limit, Bulk.cursor(cursor));
  }

  /** The people whom the user follows and who follow the other, however many followers that has. */
  public Page<String> followedWhoFollow(String user, String other, int limit) {
    return relation.inBoth(followingOf(user), followersOf(other), limit, null);
  }

  public Page<String> followedWhoFollow(String user, String other, int limit, String cursor) {
    return relation.inBoth(followingOf(user), followersOf(other), limit, Bulk.cursor(cursor));
  }

  /**
   * The 1 to 1,000 strangers who are followed most by the people whom the user follows. It counts
   * the latest 200 follows of the user's latest 200.
   */
  public List<Acquaintance> peopleYouMayKnow(String user, int limit) {
    return follows.suggest(user(user), Cursors.pageSize(limit));
  }

  @CanIgnoreReturnValue
  public Post post(String author, String text) {
    return post(NewPost.of(author, text));
  }

  /**
   * Makes a post, or returns the stored one if its id is in use.
   *
   * @throws IllegalArgumentException if that is another author's
   */
  @CanIgnoreReturnValue
  public Post post(NewPost post) {
    return postAll(List.of(post)).get(0);
  }

  /**
   * Imports posts, and returns them in the same order.
   *
   * @throws IllegalArgumentException if an id is another author's, once all the rest are posted
   */
  @CanIgnoreReturnValue
  public List<Post> postAll(List<NewPost> newPosts) {
    return posts.addAll(List.copyOf(newPosts), reach);
  }

  public Optional<Post> get(String id) {
    return Optional.ofNullable(posts.read(Effect.READ, List.of(postId(id))).get(id))
        .map(stored -> Posts.decode(id, stored));
  }

  /** The posts that exist, in the order of their ids here. */
  public Map<String, Post> getAll(Collection<String> ids) {
    List<String> distinct = Bulk.names(ids, "id of a post");
    Map<String, byte[]> stored = posts.read(Effect.READ, distinct);
    Map<String, Post> found = new LinkedHashMap<>();
    for (String id : distinct) {
      Optional.ofNullable(stored.get(id))
          .flatMap(bytes -> Packed.unlessDamaged(() -> Posts.decode(id, bytes)))
          .ifPresent(post -> found.put(id, post));
    }
    return found;
  }

  /** Deletes a post, and returns false if there is none or it is another author's. */
  @CanIgnoreReturnValue
  public boolean delete(String author, String id) {
    return posts.delete(user(author), postId(id), reach);
  }

  public long postCount(String user) {
    return relation.count(spread.key(Feeds.PROFILE, user(user)));
  }

  /** The newest 1 to 1,000 posts of a user. */
  public Page<Post> profile(String user, int limit) {
    return feeds.profile(user(user), limit, null);
  }

  public Page<Post> profile(String user, int limit, String cursor) {
    return feeds.profile(user(user), limit, Bulk.cursor(cursor));
  }

  /** The newest 1 to 1,000 posts of the people whom a user follows. */
  public Page<Post> home(String user, int limit) {
    return feeds.home(user(user), limit, null);
  }

  public Page<Post> home(String user, int limit, String cursor) {
    return feeds.home(user(user), limit, Bulk.cursor(cursor));
  }

  /**
   * Removes a user's posts, timelines and follows in both directions. It takes as long as that
   * takes, and goes on in the background after a failure. Stop the user's own writes first.
   */
  public void erase(String user) {
    new Eraser(spread).erase(user(user), reach);
  }

  private static List<String> runStep(Spread spread, List<String> step) {
    return switch (step.get(0)) {
      case "link" -> new Follows(spread).run(step);
      case "promote" -> new Follows(spread).promote(step);
      case "post", "unpost" -> new FanOut(spread).run(step);
      case "erase" -> new Eraser(spread).run(step);
      default -> throw new IllegalStateException("Unknown step " + step.get(0));
    };
  }

  private Key followingOf(String user) {
    return relation.forward(user(user));
  }

  private Key followersOf(String user) {
    return relation.reverse(user(user));
  }

  private static Link link(String follower, String followed) {
    checkArgument(!user(follower).equals(user(followed)), "%s cannot follow themselves", follower);
    return new Link(follower, followed);
  }

  private static String user(String id) {
    return Limits.name(id, "user");
  }

  private static String postId(String id) {
    return Limits.name(id, "id of a post");
  }

  /** The settings of a handle. Handles of one name may differ in all but the partitions. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private int partitions = Partitions.DEFAULT_COUNT;
    private int homeSize = 1000;
    private int popularAbove = 10_000;
    private boolean ownPostsInHome;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** How many entries a home timeline keeps: 1 to 5,000, and 1,000 by default. */
    public Builder homeSize(int entries) {
      homeSize = (int) Limits.between(entries, 1, 5000, "size of a home timeline");
      return this;
    }

    /** An author with more followers than this, 10,000 by default, is merged in from then on. */
    public Builder popularAbove(int followers) {
      popularAbove = (int) Limits.between(followers, 0, Integer.MAX_VALUE, "count of followers");
      return this;
    }

    /** Shows users their own posts in their home timeline. */
    public Builder ownPostsInHome() {
      ownPostsInHome = true;
      return this;
    }

    /** Over how many slots users spread: 1 to 1,024, and 16 by default. It is stored. */
    public Builder partitions(int count) {
      partitions = Partitions.checkCount(count);
      return this;
    }

    public Timelines build() {
      return new Timelines(this);
    }
  }
}
