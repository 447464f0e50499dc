package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.StoredSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The heaviest entries that start with a prefix, in any script, regardless of case, accents and
 * width.
 *
 * <ul>
 *   <li><b>Exact.</b> It returns the heaviest of all matches, equal weights alphabetically. A short
 *       prefix over millions of entries costs no more than a long one.
 *   <li><b>Atomic.</b> A change to an entry is one script, and every client sees it when the call
 *       returns. A bulk call is atomic for each entry.
 *   <li><b>Failures.</b> A write whose reply is lost is retried and applies once, and counts only
 *       once a replica has it. A full Redis refuses additions, and still removes.
 *   <li><b>Cost.</b> Suggesting is one command, and writes nothing. The entries are one key in one
 *       slot.
 * </ul>
 *
 * <p>Texts that differ only in case, width or spacing are one entry, spelled as it was first added.
 */
public final class Autocomplete {
  private static final Script CHANGE =
      Script.load(Autocomplete.class, "change-entries", Effect.ONCE);
  private static final Script REFILL = Script.load(Autocomplete.class, "refill", Effect.REPEATABLE);
  private static final Script RECORDS = Script.load(Autocomplete.class, "records", Effect.READ);
  private static final Script CLEAR = Script.load(Autocomplete.class, "clear", Effect.ONCE);
  private static final Logger LOG = LoggerFactory.getLogger(Autocomplete.class);
  private static final int MOST_SUGGESTIONS = 100;
  private static final int KEYS_A_CALL = 48;
  private static final int MOST_KEYS = 256;

  /** One entry's arguments for change-entries.lua. */
  private record Edit(
      String identity, double weight, String label, Set<String> keys, Optional<Suggestion> entry) {
    static Edit of(String text, double weight) {
      return new Edit(Completion.identity(text), weight, "", Set.of(), Optional.empty());
    }
  }

  private final Backend backend;
  private final Key key;
  private final boolean atEveryWord;
  private final StoredSettings settings;

  private Autocomplete(Builder builder) {
    backend = builder.backend;
    key = builder.key;
    atEveryWord = builder.atEveryWord;
    settings =
        StoredSettings.of(backend, key.part("settings"), Map.of("matchEveryWord", atEveryWord));
  }

  /** The entries of this name, matched from their start. */
  public static Autocomplete of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /**
   * Adds an entry of weight 0, and returns true, unless it is there: then it keeps all that it has.
   */
  @CanIgnoreReturnValue
  public boolean add(String text) {
    return addAll(Collections.singletonList(text)) == 1;
  }

  /** Adds an entry, or replaces its weight, payload and aliases. Returns whether it is new. */
  @CanIgnoreReturnValue
  public boolean add(Suggestion entry) {
    return addAllEntries(List.of(entry)) == 1;
  }

  /** As {@link #add(String)} for each. Returns how many are new. */
  @CanIgnoreReturnValue
  public long addAll(Collection<String> texts) {
    return texts.size()
        - change("add", texts.stream().map(Suggestion::of).map(this::edit).toList());
  }

  /** As {@link #add(Suggestion)} for each. Returns how many are new. */
  @CanIgnoreReturnValue
  public long addAllEntries(Collection<Suggestion> entries) {
    return entries.size() - change("replace", entries.stream().map(this::edit).toList());
  }

  /**
   * Adds to an entry's weight, as when it is picked; a negative amount lowers it. Returns false if
   * there is no such entry.
   */
  @CanIgnoreReturnValue
  public boolean raise(String text, double amount) {
    return change("raise", List.of(Edit.of(text, Attributes.finite(amount, "amount")))) == 1;
  }

  /** Returns whether there was such an entry. */
  @CanIgnoreReturnValue
  public boolean remove(String text) {
    return removeAll(Collections.singletonList(text)) == 1;
  }

  /** Returns how many of the entries there were. */
  @CanIgnoreReturnValue
  public long removeAll(Collection<String> texts) {
    return change("remove", texts.stream().map(text -> Edit.of(text, 0)).toList());
  }

  /** Removes every entry, without holding Redis up. */
  public void clear() {
    backend.run(CLEAR.call(key));
  }

  /**
   * The texts of up to {@code count} entries, at most 100. An empty prefix gives the heaviest of
   * all.
   */
  public List<String> suggest(String prefix, int count) {
    requireNonNull(prefix, "The prefix is null");
    Limits.between(count, 1, MOST_SUGGESTIONS, "count of suggestions");
    settings.beforeRead();
    return TopCompletions.read(backend, key, Completion.prefix(prefix), count);
  }

  /**
   * As {@link #suggest}, with all that each entry has. That takes a second round trip, which leaves
   * out any entry removed just then.
   */
  public List<Suggestion> suggestEntries(String prefix, int count) {
    List<String> texts = suggest(prefix, count);
    if (texts.isEmpty()) {
      return List.of();
    }
    Call call = RECORDS.call(key);
    texts.forEach(text -> call.arg(Completion.identity(text)));
    return backend.run(call).items().stream().map(Completion::entry).toList();
  }

  private Edit edit(Suggestion entry) {
    Set<String> keys = Completion.keys(entry, atEveryWord);
    checkArgument(
        keys.size() <= MOST_KEYS,
        "The entry %s could be matched at %s places, but the limit is %s",
        entry.text(),
        keys.size(),
        MOST_KEYS);
    return new Edit(
        Completion.identity(entry.text()),
        entry.weight(),
        Completion.label(entry.text()),
        keys,
        Optional.of(entry));
  }

  /** Returns how many of the entries were there. */
  private long change(String kind, List<Edit> edits) {
    boolean adds = kind.equals("add") || kind.equals("replace");
    if (adds) {
      settings.beforeWrite();
    } else {
      settings.beforeRead();
    }
    // Neighbours share their prefixes, whose lists a script then visits once.
    List<Edit> sorted = edits.stream().sorted(Comparator.comparing(Edit::identity)).toList();
    long found = 0;
    int done = 0;
    try {
      while (done < sorted.size()) {
        Call call = CHANGE.call(key).arg(kind);
        int keys = 0;
        for (int i = done; i < sorted.size() && keys < KEYS_A_CALL; i++) {
          Edit edit = sorted.get(i);
          call.arg(edit.identity())
              .arg(Double.toString(edit.weight()))
              .arg(edit.label())
              .arg(String.join("\n", edit.keys()))
              .arg(edit.entry().map(Completion::details).orElse(new byte[0]));
          keys += Math.max(1, edit.keys().size());
        }
        Reply reply = backend.run(call);
        checkArgument(reply.isArray(), "The weight would no longer be finite");
        done += (int) reply.get(0).asLong();
        found += reply.get(1).asLong();
        refill(reply.get(2));
      }
    } catch (UnavailableException e) {
      throw Progress.failure(done > 0, e);
    }
    return found;
  }

  /**
   * Tops up the lists that have run short, the longest prefix first, since each draws on those
   * below it.
   */
  private void refill(Reply prefixes) {
    Queue<byte[]> waiting = new PriorityQueue<>(Comparator.comparingInt(prefix -> -prefix.length));
    prefixes.items().forEach(prefix -> waiting.add(prefix.asBytes()));
    try {
      while (!waiting.isEmpty()) {
        backend
            .run(REFILL.call(key).arg(waiting.remove()))
            .items()
            .forEach(prefix -> waiting.add(prefix.asBytes()));
      }
    } catch (RecipesException e) {
      // The change has been applied, and readers are right without a full list, only slower.
      LOG.warn("Could not top up the lists of {}; a later change will", key, e);
    }
  }

  /** The settings of an {@link Autocomplete}. */
  public static final class Builder {
    private final Backend backend;
    private final Key key;
    private boolean atEveryWord;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.key = backend.key("autocomplete", name);
    }

    /**
     * Also matches at the start of any word, and at any Han or kana character. It is stored with
     * the entries.
     */
    @CanIgnoreReturnValue
    public Builder matchEveryWord() {
      atEveryWord = true;
      return this;
    }

    public Autocomplete build() {
      return new Autocomplete(this);
    }
  }
}
