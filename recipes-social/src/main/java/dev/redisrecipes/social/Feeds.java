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
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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

  /** The newest refs after a position, and those among their authors who are no longer followed. */
  private record Stretch(List<PostRef> refs, Set<String> unfollowed) {}

  private interface Source {
    /** Returns fewer than {@code count} refs only at the end. */
    Stretch read(byte[] after, int count);
  }

  Page<Post> profile(String user, int limit, @Nullable String cursor) {
    return page(
        spread.key(PROFILE, user),
        limit,
        cursor,
        (after, count) ->
            new Stretch(PostRef.allOf(spread.read(readProfile(user, after, count))), Set.of()));
  }

  Page<Post> home(String user, int limit, @Nullable String cursor) {
    Key home = spread.key(HOME, user);
    return page(home, limit, cursor, (after, count) -> readHome(user, home, after, count));
  }

  private Page<Post> page(Key list, int limit, @Nullable String cursor, Source source) {
    byte[] after =
        cursor == null ? START : Cursors.decode(list.toString(), cursor, PostRef.LEAST_BYTES);
    byte[] lastShown = after;
    List<Post> posts = new ArrayList<>();
    for (int count = Cursors.pageSize(limit) + 1; ; count = Math.min(2 * count, MOST_IN_A_READ)) {
      Stretch stretch = source.read(after, count);
      List<PostRef> followed =
          stretch.refs().stream()
              .filter(ref -> !stretch.unfollowed().contains(ref.author))
              .toList();
      for (Map.Entry<PostRef, byte[]> each :
          new Posts(spread).resolve(Effect.READ, followed).entrySet()) {
        if (posts.size() == limit) {
          return new Page<>(posts, Optional.of(Cursors.encode(list.toString(), lastShown)));
        }
        Packed.unlessDamaged(() -> Posts.decode(each.getKey().id, each.getValue()))
            .ifPresent(posts::add);
        lastShown = each.getKey().bytes;
      }
      if (stretch.refs().size() < count) {
        return new Page<>(posts, Optional.empty());
      }
      after = stretch.refs().get(count - 1).bytes;
    }
  }

  private Stretch readHome(String user, Key home, byte[] after, int count) {
    Key following = spread.key(Follows.FOLLOWING, user);
    Key merged = spread.key(MERGED, user);
    Reply reply =
        spread.read(READ_HOME.call(home, following, merged).arg(after).arg(count).arg(homeSize));
    List<PostRef> delivered = PostRef.allOf(reply.get(0));
    Set<String> unfollowed = new HashSet<>(Bulk.texts(reply.get(2)));
    Set<String> authors = new HashSet<>(Bulk.texts(reply.get(1)));
    if (authors.size() > MOST_IN_A_READ) {
      Relation follows = new Follows(spread).relation();
      authors =
          follows.among(
              following, Bulk.everyPage(next -> follows.page(merged, MOST_IN_A_READ, next)));
    }
    authors.removeAll(unfollowed);
    if (withOwnPosts) {
      authors.add(user);
    }
    if (authors.isEmpty()) {
      return new Stretch(delivered, unfollowed);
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
    return new Stretch(List.copyOf(newest.descendingSet()), unfollowed);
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
