package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Logins of users and guests, each behind a token for a cookie.
 *
 * <ul>
 *   <li><b>Tokens</b> hold 192 random bits. Redis gets only their SHA-256, and no message or {@code
 *       toString} of this package shows one.
 *   <li><b>A login's data goes when it does.</b> Its attributes, viewed items and guest's carts are
 *       in its one key, which expires on the server's clock. Writing to a login that has ended
 *       throws {@link LoginEndedException}.
 *   <li><b>Failures.</b> Starting, rotating and ending a login and changing its attributes are
 *       vital: retried, applied once, and confirmed by a replica. {@link #find} asks the primary,
 *       and an outage is an exception, never a missing login. A view is sent once.
 *   <li><b>Slots.</b> Logins spread over partitions, and a user's share one. While a slot migrates,
 *       its calls can be held up until it has moved.
 *   <li><b>A full Redis</b> starts no login, and still finds and ends them. Under a {@code
 *       volatile-*} policy it may evict a login, which ends it.
 * </ul>
 */
public final class SessionStore {
  private static final Script START = script("start", Effect.ONCE);
  private static final Script FIND = script("find", Effect.REPEATABLE);
  private static final Script ROTATE = script("rotate", Effect.ONCE);
  private static final Script SET_ATTRIBUTES = script("set-attributes", Effect.ONCE);
  private static final Script VIEW = script("view", Effect.WRITE);
  private static final int MOST_ATTRIBUTES = 1000;
  private static final int MOST_ATTRIBUTE_BYTES = 256 << 10;
  private static final String TOO_LARGE = "A login has at most 1,000 attributes, of 256 KiB in all";
  private static final byte[] ANY_TOKEN = {};

  /** A new login, with the only copy of its token. */
  public record Started(String token, Login login) {
    @Override
    public String toString() {
      return login.toString();
    }
  }

  final LoginIndex index;

  /** Holds the guests' carts that are on their way to a user's. */
  final Outbox outbox;

  private final Backend backend;
  private final long idleMillis;
  private final long lifetimeMillis;
  private final long capacity;
  private final int loginsPerUser;
  private final int viewedItems;

  private SessionStore(Builder builder) {
    Backend backend = builder.backend;
    Partitions partitions =
        Partitions.of(backend, LoginIndex.KIND, builder.name, builder.partitions);
    this.backend = backend;
    this.index = new LoginIndex(backend, partitions);
    this.outbox = Outbox.of(backend, partitions, step -> ShoppingCart.finishMerge(backend, step));
    this.idleMillis = builder.idleMillis;
    this.lifetimeMillis = builder.lifetimeMillis;
    this.capacity = builder.capacity;
    this.loginsPerUser = builder.loginsPerUser;
    this.viewedItems = builder.viewedItems;
  }

  /** The store of this name, whose logins end after 30 idle minutes, or 24 hours in all. */
  public static SessionStore of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Logs in a user whom the caller has authenticated. */
  public Started start(String user) {
    return start(user, Map.of());
  }

  /** Logs in a user, with attributes such as those of the guest that they were. */
  public Started start(String user, Map<String, String> attributes) {
    return begin(Tokens.tagOf(user), user, attributes);
  }

  /** Starts a login that has no user. */
  public Started startGuest() {
    return begin(Tokens.guestTag(), "", Map.of());
  }

  /** The login of a token, whose idle time starts anew. Any text may be given. */
  public Optional<Login> find(String token) {
    return Tokens.idIn(token)
        .flatMap(
            id -> {
              index.partitions.beforeRead();
              Reply found = backend.run(use(FIND, id, token));
              return found.size() == 0 ? Optional.empty() : loginOf(id, found);
            });
  }

  /** A new token for a token's login. The old one stops working at once. */
  public Optional<String> rotate(String token) {
    return Tokens.idIn(token)
        .flatMap(
            id -> {
              index.partitions.beforeRead();
              String next = Tokens.newToken(id);
              boolean rotated =
                  backend.run(use(ROTATE, id, token).arg(Tokens.digest(next))).asLong() > 0;
              return rotated ? Optional.of(next) : Optional.empty();
            });
  }

  /** Ends the login of a token, and returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean logOut(String token) {
    return Tokens.idIn(token).filter(id -> endIf(id, Tokens.digest(token))).isPresent();
  }

  /** Ends a login by its id, and returns whether there was one. The caller checks whose it is. */
  @CanIgnoreReturnValue
  public boolean end(String loginId) {
    return endIf(Tokens.checkId(loginId), ANY_TOKEN);
  }

  /** Ends every login that a user had when the call began, 100 in a step, and returns how many. */
  @CanIgnoreReturnValue
  public int endAll(String user) {
    return endAllBut(user, "");
  }

  /** As {@link #endAll}, but for one login, as after a change of password. */
  @CanIgnoreReturnValue
  public int endOthers(Login kept) {
    return kept.user().map(user -> endAllBut(user, kept.id())).orElse(0);
  }

  /** See {@link #list(String, int, String)}. */
  public Page<Login> list(String user, int limit) {
    return list(user, limit, null);
  }

  /** A user's logins, newest first. This does not count as using them. */
  public Page<Login> list(String user, int limit, @Nullable String cursor) {
    String tag = Tokens.tagOf(user);
    Cursors.pageSize(limit);
    index.partitions.beforeRead();
    List<Login> logins = new ArrayList<>();
    do {
      Page<String> ids = index.idsOf(tag, Effect.READ, limit - logins.size(), cursor);
      logins.addAll(read(ids.items(), Effect.READ));
      cursor = ids.next().orElse(null);
    } while (cursor != null && logins.size() < limit);
    return new Page<>(logins, Optional.ofNullable(cursor));
  }

  public void setAttribute(String loginId, String name, String value) {
    setAttributes(loginId, Collections.singletonMap(name, value));
  }

  /** Sets these attributes in one step, and leaves the others. */
  public void setAttributes(String loginId, Map<String, String> attributes) {
    changeAttributes(loginId, 0, flatten(attributes));
  }

  public void removeAttribute(String loginId, String name) {
    changeAttributes(loginId, 1, List.of(Limits.name(name, "attribute's name")));
  }

  /** Puts an item first among those that a login has viewed. */
  public void view(String loginId, String item) {
    Limits.name(item, "item");
    if (backend
        .run(VIEW.call(keyOf(loginId)).arg(item).arg(viewedItems))
        .asText()
        .equals("ENDED")) {
      throw new LoginEndedException(loginId);
    }
  }

  /** What a login has viewed, most recent first and without duplicates. */
  public List<String> recentlyViewed(String loginId) {
    return Texts.unpack(
        backend.run(Call.command(Effect.READ, "HGET").key(keyOf(loginId)).arg("viewed")));
  }

  Key keyOf(String loginId) {
    Key key = index.keyOf(Tokens.checkId(loginId));
    index.partitions.beforeRead();
    return key;
  }

  private Started begin(String tag, String user, Map<String, String> attributes) {
    byte[] packed = Texts.pack(flatten(attributes));
    String id = Tokens.newId(tag);
    String token = Tokens.newToken(id);
    Call call = START.call(index.keyOf(id));
    LoginIndex.keysOf(index.partitionOf(id)).forEach(call::key);
    call.arg(Tokens.digest(token)).arg(tag).arg(id).arg(user).arg(packed);
    index.partitions.beforeWrite();
    Reply state = backend.run(call.arg(idleMillis).arg(lifetimeMillis));
    Login login = loginOf(id, state, user, Map.copyOf(attributes));
    try {
      if (loginsPerUser > 0 && !user.isEmpty()) {
        evictBeyondLoginsPerUser(tag, login);
      }
      if (capacity > 0) {
        index.evictBeyond(capacity);
      }
    } catch (UnavailableException e) {
      throw new OutcomeUnknownException(
          "A login was started, but no room was made for it. " + e.getMessage(), e);
    }
    return new Started(token, login);
  }

  /** No earlier login displaces the new one, even if it has been used since that started. */
  private void evictBeyondLoginsPerUser(String tag, Login fresh) {
    List<Login> logins = new ArrayList<>();
    index.forEachChunkOf(tag, ids -> logins.addAll(read(ids, Effect.FRESH_READ)));
    logins.stream()
        .sorted(
            Comparator.comparing((Login login) -> login.started().isBefore(fresh.started()))
                .thenComparing(
                    login ->
                        login.started().isBefore(fresh.started())
                            ? login.lastUsed()
                            : login.started(),
                    Comparator.reverseOrder())
                .thenComparing(Login::id))
        .skip(loginsPerUser)
        .forEach(login -> end(login.id()));
  }

  private int endAllBut(String user, String keptId) {
    String tag = Tokens.tagOf(user);
    index.partitions.beforeRead();
    AtomicInteger ended = new AtomicInteger();
    index.forEachChunkOf(
        tag,
        ids -> {
          List<String> others = ids.stream().filter(id -> !id.equals(keptId)).toList();
          Key partition = index.partitionOf(tag);
          // With none left, an earlier call's work may still have to be confirmed.
          if (!others.isEmpty() || backend.needsConfirmation(partition)) {
            ended.addAndGet(index.end(partition, others, ANY_TOKEN));
          }
        });
    return ended.get();
  }

  private boolean endIf(String id, byte[] digest) {
    index.partitions.beforeRead();
    return index.end(index.partitionOf(id), List.of(id), digest) > 0;
  }

  private Call use(Script script, String id, String token) {
    Key partition = index.partitionOf(id);
    return script
        .call(index.keyOf(id), partition, LoginIndex.endsOf(partition))
        .arg(Tokens.digest(token))
        .arg(idleMillis);
  }

  private void changeAttributes(String loginId, int removals, List<String> words) {
    Call call =
        SET_ATTRIBUTES
            .call(keyOf(loginId))
            .arg(MOST_ATTRIBUTES)
            .arg(MOST_ATTRIBUTE_BYTES)
            .arg(removals);
    words.forEach(call::arg);
    String outcome = backend.run(call).asText();
    checkArgument(!outcome.equals("TOO_LARGE"), TOO_LARGE);
    if (outcome.equals("ENDED")) {
      throw new LoginEndedException(loginId);
    }
  }

  private List<Login> read(List<String> ids, Effect effect) {
    List<Reply> replies =
        backend.runAll(
            Lists.transform(
                ids,
                id ->
                    Call.command(effect, "HMGET")
                        .key(index.keyOf(id))
                        .arg("state")
                        .arg("user")
                        .arg("attributes")));
    List<Login> logins = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      loginOf(ids.get(i), replies.get(i)).ifPresent(logins::add);
    }
    return logins;
  }

  private static Optional<Login> loginOf(String id, Reply fields) {
    return fields.get(0).isNil()
        ? Optional.empty()
        : Optional.of(
            loginOf(
                id,
                fields.get(0),
                fields.get(1).asText(),
                Texts.unpackPairs(fields.get(2), value -> value)));
  }

  private static Login loginOf(
      String id, Reply state, String user, Map<String, String> attributes) {
    ByteBuffer times = ByteBuffer.wrap(state.asBytes());
    Supplier<Instant> next = () -> Instant.EPOCH.plus((long) times.getDouble(), ChronoUnit.MICROS);
    Optional<String> owner = user.isEmpty() ? Optional.empty() : Optional.of(user);
    return new Login(id, owner, attributes, next.get(), next.get(), next.get());
  }

  private static List<String> flatten(Map<String, String> attributes) {
    List<String> words = new ArrayList<>();
    attributes.forEach(
        (name, value) -> Collections.addAll(words, Limits.name(name, "attribute's name"), value));
    checkArgument(
        attributes.size() <= MOST_ATTRIBUTES && Texts.pack(words).length <= MOST_ATTRIBUTE_BYTES,
        TOO_LARGE);
    return words;
  }

  private static Script script(String name, Effect effect) {
    return Script.load(SessionStore.class, "logins/" + name, effect);
  }

  /** The settings of a handle. Handles of one name may differ in all but the partitions. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private long idleMillis = Duration.ofMinutes(30).toMillis();
    private long lifetimeMillis = Duration.ofHours(24).toMillis();
    private long capacity;
    private int loginsPerUser;
    private int viewedItems = 25;
    private int partitions = Partitions.DEFAULT_COUNT;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** A login ends when its token has not been used for this long; 30 minutes by default. */
    public Builder idleTimeout(Duration timeout) {
      idleMillis = Lifetimes.millis(timeout, "idle timeout");
      return this;
    }

    /** A login ends this long after its start, however much it is used; 24 hours by default. */
    public Builder lifetime(Duration lifetime) {
      lifetimeMillis = Lifetimes.millis(lifetime, "lifetime");
      return this;
    }

    /** Each start ends the longest idle logins beyond this many in the store. */
    public Builder capacity(long logins) {
      capacity = Limits.between(logins, 1, Long.MAX_VALUE, "capacity");
      return this;
    }

    /** Each start ends its user's longest idle logins beyond this many, which is up to 1,000. */
    public Builder loginsPerUser(int logins) {
      loginsPerUser = (int) Limits.between(logins, 1, 1000, "count of logins for a user");
      return this;
    }

    /** How many viewed items a login keeps: up to 250, and 25 by default. */
    public Builder viewedItems(int items) {
      viewedItems = (int) Limits.between(items, 1, 250, "count of viewed items");
      return this;
    }

    /** Over how many slots the logins spread; 16 by default. It is stored, and cannot change. */
    public Builder partitions(int count) {
      partitions = Partitions.checkCount(count);
      return this;
    }

    public SessionStore build() {
      return new SessionStore(this);
    }
  }
}
