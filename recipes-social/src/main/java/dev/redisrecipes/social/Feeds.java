package dev.redisrecipes.social;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads profile and home timelines, and fills their pages past whatever is deleted or unfollowed.
 */
record Feeds(Spread spread, int homeSize, boolean withOwnPosts) {
  static final String HOME = "home";
  static final String PROFILE = "posts";
  static final String MERGED = "merged";

  private static final Script READ_HOME = Script.load(Feeds.class, "read-home", Effect.READ);
  private static final byte[] START = {};
  private static final int MOST_IN_A_READ = 1000;

  private interface Source {
    /** The newest refs after a position. They are fewer than {@code count} only at the end. */
    List<PostRef> read(byte[] after, int count);
  }

  Page<Post> profile(String user, int limit, @Nullable String cursor) {
    return page(
        spread.key(PROFILE, user),
        limit,
        cursor,
        (after, count) -> PostRef.allOf(spread.read(readProfile(user, after, count))),
        refs -> new Posts(spread).resolve(Effect.READ, refs));
  }

  Page<Post> home(String user, int limit, @Nullable String cursor) {
    Key home = spread.key(HOME, user);
    return page(
        home,
        limit,
        cursor,
        (after, count) -> readHome(user, home, after, count),
        refs -> resolveFollowed(user, refs));
  }

  private Page<Post> page(
      Key list,
      int limit,
      @Nullable String cursor,
      Source source,
      Function<List<PostRef>, Map<PostRef, byte[]>> resolve) {
    byte[] after =
        cursor == null ? START : Cursors.decode(list.toString(), cursor, PostRef.LEAST_BYTES);
    byte[] lastShown = after;
    List<Post> posts = new ArrayList<>();
    for (int count = Cursors.pageSize(limit) + 1; ; count = Math.min(2 * count, MOST_IN_A_READ)) {
      List<PostRef> refs = source.read(after, count);
      for (Map.Entry<PostRef, byte[]> each : resolve.apply(refs).entrySet()) {
        if (posts.size() == limit) {
          return new Page<>(posts, Optional.of(Cursors.encode(list.toString(), lastShown)));
        }
        Packed.unlessDamaged(() -> Posts.decode(each.getKey().id, each.getValue()))
            .ifPresent(posts::add);
        lastShown = each.getKey().bytes;
      }
      if (refs.size() < count) {
        return new Page<>(posts, Optional.empty());
      }
      after = refs.get(count - 1).bytes;
    }
  }

  /** The stored posts of authors who are still followed, in one round trip. */
  private Map<PostRef, byte[]> resolveFollowed(String user, List<PostRef> refs) {
    if (refs.isEmpty()) {
      return Map.of();
    }
    Call follows = Call.command(Effect.READ, "ZMSCORE").key(spread.key(Follows.FOLLOWING, user));
    Set<String> authors = new LinkedHashSet<>(Lists.transform(refs, ref -> ref.author));
    authors.forEach(follows::arg);
    Posts.Lookup lookup = new Posts(spread).lookUp(Lists.transform(refs, ref -> ref.id));
    List<Call> calls = lookup.calls(Effect.READ);
    calls.add(follows);
    List<Reply> replies = spread.readAll(calls);
    Iterator<Reply> scores = replies.get(calls.size() - 1).items().iterator();
    Set<String> unfollowed = new HashSet<>();
    for (String author : authors) {
      if (scores.next().isNil() && !author.equals(user)) {
        unfollowed.add(author);
      }
    }
    Map<PostRef, byte[]> posts = Posts.alive(refs, lookup.found(replies));
    posts.keySet().removeIf(ref -> unfollowed.contains(ref.author));
    return posts;
  }

  private List<PostRef> readHome(String user, Key home, byte[] after, int count) {
    Key merged = spread.key(MERGED, user);
    Call stretch =
        after.length == 0
            ? Call.command(Effect.READ, "LRANGE")
                .key(home)
                .arg(0)
                .arg(Math.min(count, homeSize) - 1)
            : READ_HOME.call(home).arg(after).arg(count).arg(homeSize);
    Call popular = Call.command(Effect.READ, "ZRANGE").key(merged).arg(0).arg(MOST_IN_A_READ);
    List<Reply> replies = spread.readAll(List.of(stretch, popular));
    List<PostRef> delivered = PostRef.allOf(replies.get(0));
    Set<String> authors = new HashSet<>(Bulk.texts(replies.get(1)));
    if (authors.size() > MOST_IN_A_READ) {
      Relation follows = new Follows(spread).relation();
      authors.addAll(Bulk.everyPage(next -> follows.page(merged, MOST_IN_A_READ, next)));
    }
    if (withOwnPosts) {
      authors.add(user);
    }
    if (authors.isEmpty()) {
      return delivered;
    }
    NavigableSet<PostRef> newest = new TreeSet<>(delivered);
    for (List<String> some : Iterables.partition(authors, 100)) {
      spread
          .readAll(Lists.transform(some, author -> readProfile(author, after, count)))
          .forEach(refs -> newest.addAll(PostRef.allOf(refs)));
      while (newest.size() > count) {
        newest.pollFirst();
      }
    }
    return List.copyOf(newest.descendingSet());
  }

  private Call readProfile(String author, byte[] after, int count) {
    return Call.command(Effect.READ, "ZREVRANGEBYLEX")
        .key(spread.key(PROFILE, author))
        .arg(Bytes.concat(after.length == 0 ? new byte[] {'+'} : new byte[] {'('}, after))
        .arg("-")
        .arg("LIMIT")
        .arg(0)
        .arg(count);
  }
}
