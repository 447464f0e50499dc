package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.StoredSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Articles that users vote on, ranked so that new ones rise and old ones sink.
 *
 * <ul>
 *   <li><b>Atomic.</b> One script checks the window and the user's earlier vote, and moves the
 *       article in every list that it is in. Times are the server's.
 *   <li><b>Failures.</b> Every write is vital: retried, applied once, and confirmed by a replica.
 *       After an {@link OutcomeUnknownException}, a vote or an article with your own id can be sent
 *       again.
 *   <li><b>Pages</b> skip or repeat no article that keeps its place. One that votes move across the
 *       cursor can be.
 *   <li><b>Slots.</b> A board lives in one slot. While that migrates, its writes can be held up
 *       until it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so no vote is evicted. A full Redis refuses articles and
 *       votes, and still withdraws and deletes. Reads write nothing.
 * </ul>
 */
public final class ArticleBoard {
  private static final Script POST = Script.load(ArticleBoard.class, "post-article", Effect.ONCE);
  private static final Script VOTE = Script.load(ArticleBoard.class, "vote", Effect.ONCE);
  private static final Script GROUP = Script.load(ArticleBoard.class, "group-article", Effect.ONCE);
  private static final Script DELETE =
      Script.load(ArticleBoard.class, "delete-article", Effect.ONCE);
  private static final Script LIST = Script.load(ArticleBoard.class, "list-articles", Effect.READ);
  private static final byte[] TOP = {(byte) 255};
  private static final int PLACE_BYTES = 13;
  private static final int MOST_IN_A_READ = 100;

  private final Backend backend;
  private final Key articles;
  private final Key index;
  private final StoredSettings settings;
  private final long weightMillis;
  private final long windowMillis;

  private ArticleBoard(Builder builder) {
    this.backend = builder.backend;
    this.articles = backend.key("articles", builder.name);
    this.index = articles.part("index");
    this.weightMillis = builder.weight.toMillis();
    this.windowMillis = builder.window.toMillis();
    this.settings =
        StoredSettings.of(
            backend, articles.part("settings"), Map.of("voteWeightMillis", weightMillis));
  }

  /** The board of this name, where a vote is worth 432 seconds and voting lasts a week. */
  public static ArticleBoard of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Posts an article, with an up vote from its author. */
  @CanIgnoreReturnValue
  public Article post(String author, String title, String link) {
    return post(NewArticle.of(author, title, link));
  }

  /**
   * Posts an article, or returns the stored one if its id is in use.
   *
   * @throws IllegalArgumentException if that is another author's
   */
  @CanIgnoreReturnValue
  public Article post(NewArticle article) {
    String id = article.id == null ? Spread.newId(backend) : article.id;
    byte[] body =
        new Content(article.title, article.attributes).encode(article.author, article.link);
    Call call = onArticle(POST, id).arg(article.author).arg(body);
    article.groups.forEach(call::arg);
    Reply reply = write(call);
    byte[] earlier = reply.get(1).asBytes();
    Article posted = decode(id, reply.get(0).asBytes(), earlier.length == 0 ? body : earlier);
    checkArgument(
        posted.author().equals(article.author),
        "The id %s belongs to an article of another author",
        id);
    return posted;
  }

  /** Sets a user's one vote on an article, in place of any earlier. */
  @CanIgnoreReturnValue
  public VoteResult vote(String user, String articleId, Vote vote) {
    Call call =
        onArticle(VOTE, articleId)
            .arg(Limits.name(user, "user"))
            .arg(vote.stored)
            .arg(windowMillis);
    return VoteResult.valueOf(write(call).asText());
  }

  public Vote voteOf(String user, String articleId) {
    return Vote.of(backend.run(readVote(user, articleId)));
  }

  /** A user's vote on each of some articles, in their order here. */
  public Map<String, Vote> votesOf(String user, Collection<String> articleIds) {
    List<String> ids = Bulk.names(articleIds, "id of an article");
    Iterator<Reply> replies =
        backend.runAll(ids.stream().map(id -> readVote(user, id)).toList()).iterator();
    Map<String, Vote> votes = new LinkedHashMap<>();
    ids.forEach(id -> votes.put(id, Vote.of(replies.next())));
    return votes;
  }

  /**
   * Returns false if it was there already, or there is no such article. It may be in 100 groups.
   */
  @CanIgnoreReturnValue
  public boolean addToGroup(String articleId, String group) {
    return setGroup(articleId, group, true);
  }

  /** Returns whether it was there. */
  @CanIgnoreReturnValue
  public boolean removeFromGroup(String articleId, String group) {
    return setGroup(articleId, group, false);
  }

  /** Deletes an article with its votes, and returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean delete(String articleId) {
    return write(onArticle(DELETE, articleId)).asLong() == 1;
  }

  public Optional<Article> get(String id) {
    Reply fields = read(readArticles(List.of(articleId(id))));
    return fields.get(0).isNil()
        ? Optional.empty()
        : Optional.of(decode(id, fields.get(0).asBytes(), fields.get(1).asBytes()));
  }

  /** The articles that exist, in the order of their ids here. */
  public Map<String, Article> getAll(Collection<String> ids) {
    Map<String, Article> found = new LinkedHashMap<>();
    for (List<String> some : Lists.partition(Bulk.names(ids, "id of an article"), MOST_IN_A_READ)) {
      decodeAll(some, read(readArticles(some)))
          .forEach(article -> found.put(article.id(), article));
    }
    return found;
  }

  /** The first 1 to 1,000 articles of a list. */
  public Page<Article> list(ArticleList list, int limit) {
    return list(list, limit, TOP);
  }

  public Page<Article> list(ArticleList list, int limit, String cursor) {
    return list(list, limit, Cursors.decode(index + " " + list, cursor, PLACE_BYTES));
  }

  /** How many articles a list has. */
  public long count(ArticleList list) {
    byte[] from = Bytes.concat(new byte[] {'['}, list.prefix());
    return read(Call.command(Effect.READ, "ZLEXCOUNT")
            .key(index)
            .arg(from)
            .arg(Bytes.concat(from, TOP)))
        .asLong();
  }

  private Page<Article> list(ArticleList list, int limit, byte[] after) {
    Cursors.pageSize(limit);
    List<Article> found = new ArrayList<>();
    while (found.size() < limit) {
      Reply reply =
          read(LIST.call(articles, index).arg(list.prefix()).arg(after).arg(limit - found.size()));
      List<String> ids = new ArrayList<>();
      for (Reply place : reply.get(0).items()) {
        after = place.asBytes();
        ids.add(new String(after, PLACE_BYTES, after.length - PLACE_BYTES, UTF_8));
      }
      found.addAll(decodeAll(ids, reply.get(1)));
      if (reply.get(2).asLong() == 0) {
        return new Page<>(found, Optional.empty());
      }
    }
    return new Page<>(found, Optional.of(Cursors.encode(index + " " + list, after)));
  }

  private boolean setGroup(String articleId, String group, boolean member) {
    Call call = GROUP.call(articles, index).arg(articleId(articleId)).arg(weightMillis);
    long result =
        write(call.arg(Limits.name(group, "group")).arg(member).arg(NewArticle.MOST_GROUPS))
            .asLong();
    if (result < 0) {
      throw new RefusedException("Article " + articleId + " is in 100 groups, which is the limit.");
    }
    return result == 1;
  }

  private List<Article> decodeAll(List<String> ids, Reply fields) {
    List<Article> found = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      String id = ids.get(i);
      Reply state = fields.get(2 * i);
      Reply body = fields.get(2 * i + 1);
      if (!state.isNil()) {
        Packed.unlessDamaged(() -> decode(id, state.asBytes(), body.asBytes()))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  private Article decode(String id, byte[] state, byte[] body) {
    return Packed.decode(
        ByteBuffer.wrap(state),
        in -> {
          long millis = Packed.number(in, 6);
          long ups = Packed.number(in.position(12), 6);
          long downs = Packed.number(in, 6);
          Set<String> groups = new HashSet<>();
          while (in.hasRemaining()) {
            groups.add(Packed.name(in));
          }
          ByteBuffer rest = ByteBuffer.wrap(body);
          String author = Content.read(rest);
          String link = Content.read(rest);
          Content content = Content.decode(rest);
          double score = (millis + weightMillis * (ups - downs)) / 1000.0;
          return new Article(
              id,
              author,
              content.text(),
              link,
              content.attributes(),
              Instant.ofEpochMilli(millis),
              ups,
              downs,
              score,
              groups);
        },
        () -> "article " + id);
  }

  private Call onArticle(Script script, String id) {
    return script.call(articles, index, votesOn(id)).arg(id).arg(weightMillis);
  }

  private Call readVote(String user, String articleId) {
    return Call.command(Effect.READ, "HGET").key(votesOn(articleId)).arg(Limits.name(user, "user"));
  }

  private Call readArticles(List<String> ids) {
    Call call = Call.command(Effect.READ, "HMGET").key(articles);
    ids.forEach(id -> call.arg("state:" + id).arg("body:" + id));
    return call;
  }

  private Key votesOn(String id) {
    return articles.part("votes").part(articleId(id));
  }

  private Reply read(Call call) {
    settings.beforeRead();
    return backend.run(call);
  }

  private Reply write(Call call) {
    settings.beforeWrite();
    return backend.run(call);
  }

  private static String articleId(String id) {
    return Limits.name(id, "id of an article");
  }

  /** The settings of a handle. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private Duration weight = ofSeconds(432);
    private Duration window = Duration.ofDays(7);

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /**
     * How much newer an up vote makes an article seem: 1 ms to 1 day. With the default, 432 s, 200
     * votes are worth a day. It is stored.
     */
    public Builder voteWeight(Duration weight) {
      this.weight = Limits.between(weight, ofMillis(1), Duration.ofDays(1), "weight of a vote");
      return this;
    }

    /**
     * How long after its posting an article takes votes: up to 100 years, and a week by default.
     */
    public Builder votingWindow(Duration window) {
      this.window = Limits.between(window, ofMillis(1), Duration.ofDays(36_525), "voting window");
      return this;
    }

    public ArticleBoard build() {
      return new ArticleBoard(this);
    }
  }
}
