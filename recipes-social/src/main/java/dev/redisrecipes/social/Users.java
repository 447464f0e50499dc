package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.records.RecordStore;
import dev.redisrecipes.records.Stored;
import dev.redisrecipes.records.ValueTakenException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Limits;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Users with a unique login and a profile. It keeps no passwords.
 *
 * <ul>
 *   <li><b>Logins</b> are the same whatever their letter case, Unicode form, invisible characters
 *       or stray spaces. Accents count. A user and their login change in one script, so a race has
 *       one winner.
 *   <li><b>Failures.</b> Every write is vital: retried, applied once, and confirmed by a replica.
 *       After an {@link OutcomeUnknownException}, a sign-up with your own id can be made again.
 *   <li><b>Slots.</b> All users live in one slot, which keeps logins unique. While it migrates,
 *       writes can be held up until it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so nothing is evicted. A full Redis refuses sign-ups and
 *       edits, and still removes. Reads write nothing.
 * </ul>
 */
public final class Users {
  private static final String LOGIN = "login";

  /** Hangul fillers count as letters, and a blank Braille cell as a symbol. */
  private static final Pattern VISIBLE =
      Pattern.compile("[^\\p{C}\\p{Z}\\p{M}\\x{115F}\\x{1160}\\x{3164}\\x{FFA0}\\x{2800}]");

  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private record Account(String login, Map<String, String> profile) {
    User as(String id) {
      return new User(id, login, profile);
    }
  }

  private final Backend backend;
  private final RecordStore<Account> accounts;

  private Users(Recipes recipes, String name) {
    this.backend = recipes.backend();
    this.accounts =
        RecordStore.builder(recipes, name, Account.class).partOf("user").unique(LOGIN).build();
  }

  /** The users of this name. They have no settings. */
  public static Users of(Recipes recipes, String name) {
    return new Users(recipes, name);
  }

  /** Signs up a user under a new id. It is empty if the login is taken. */
  public Optional<User> signUp(String login, Map<String, String> profile) {
    return signUp(Spread.newId(backend), login, profile);
  }

  /**
   * Signs up a user under your own id. A repeat with the same login returns the stored user.
   *
   * @throws IllegalArgumentException if the id is that of a user with another login
   */
  public Optional<User> signUp(String id, String login, Map<String, String> profile) {
    Account account = new Account(clean(login), Content.copyOf(profile));
    try {
      if (accounts.putIfAbsent(id, account)) {
        return Optional.of(account.as(id));
      }
    } catch (ValueTakenException e) {
      return Optional.empty();
    }
    Optional<User> earlier = findByLogin(login).filter(user -> user.id().equals(id));
    checkArgument(earlier.isPresent(), "The id %s belongs to a user with another login", id);
    return earlier;
  }

  public Optional<User> find(String id) {
    return accounts.get(id).map(account -> account.as(id));
  }

  /** The users who exist, in the order of their ids here. */
  public Map<String, User> findAll(Collection<String> ids) {
    Map<String, User> found = new LinkedHashMap<>();
    accounts.getAll(ids).forEach((id, account) -> found.put(id, account.as(id)));
    return found;
  }

  public Optional<User> findByLogin(String login) {
    return accounts.findBy(LOGIN, trim(login)).map(stored -> stored.value().as(stored.id()));
  }

  /** The first 1 to 1,000 users, in the order of their ids. */
  public Page<User> list(int limit) {
    return usersOn(accounts.list(limit));
  }

  public Page<User> list(int limit, String cursor) {
    return usersOn(accounts.list(limit, cursor));
  }

  private static Page<User> usersOn(Page<Stored<Account>> page) {
    return new Page<>(
        page.items().stream()
            .flatMap(stored -> Packed.unlessDamaged(() -> stored.value().as(stored.id())).stream())
            .toList(),
        page.next());
  }

  /**
   * Sets some fields of a profile, and removes those that are given as empty text. No edit of other
   * fields is lost. It returns the user, or empty if there is none.
   */
  @CanIgnoreReturnValue
  public Optional<User> editProfile(String id, Map<String, String> changes) {
    Map<String, String> checked = Content.copyOf(changes);
    return accounts
        .update(
            id,
            account -> {
              Map<String, String> profile = new HashMap<>(account.profile());
              checked.forEach(
                  (name, value) ->
                      profile.compute(name, (same, old) -> value.isEmpty() ? null : value));
              return new Account(account.login(), profile);
            })
        .map(account -> account.as(id));
  }

  /**
   * Gives a user another login, and frees the old. Returns false if it is taken, or there is no
   * such user.
   */
  public boolean changeLogin(String id, String login) {
    try {
      return accounts.setField(id, LOGIN, clean(login));
    } catch (ValueTakenException e) {
      return false;
    }
  }

  /** Removes a user and frees their login. Returns whether there was one. */
  @CanIgnoreReturnValue
  public boolean remove(String id) {
    return accounts.remove(id);
  }

  private static String clean(String login) {
    String trimmed = Limits.name(trim(login), LOGIN);
    checkArgument(VISIBLE.matcher(trimmed).find(), "The login has no visible character");
    checkArgument(
        !CONTROL.matcher(trimmed).find(),
        "The login holds a line end or another control character");
    return trimmed;
  }

  private static String trim(String login) {
    return CharMatcher.whitespace().trimFrom(requireNonNull(login, "The login is null"));
  }
}
