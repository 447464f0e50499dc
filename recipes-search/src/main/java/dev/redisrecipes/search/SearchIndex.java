package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Progress;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A ranked full-text index with tags, numbers and counts, on a Redis that has no search module.
 *
 * <ul>
 *   <li><b>Atomic.</b> A put, update or delete of one document takes effect in one step, whatever
 *       its size. Any client finds the result as soon as the call returns.
 *   <li><b>Failures.</b> A write whose reply is lost is retried and applies once, and counts only
 *       once a replica has it. The next writers clear up after one that crashed.
 *   <li><b>Reads write nothing.</b> A search fetches packed postings and scores them in this JVM,
 *       which keeps each document's id and attributes, and caches postings. Every search checks
 *       those against Redis.
 *   <li><b>Bounded.</b> Large data moves in pages. Writers compact as they go, so now and then a
 *       write takes as long as a merge of up to 16 MiB.
 *   <li><b>Slots.</b> Each partition is one key in one slot. Results do not depend on their number.
 *   <li><b>Not promised.</b> A bulk call is atomic for each document, not as a whole. A search sees
 *       each partition at one instant, but not all at the same one.
 * </ul>
 *
 * <pre>{@code
 * SearchIndex index = SearchIndex.of(recipes, "articles");
 * index.put(Document.of("a1").text("body", "Fair locks").number("votes", 3).tag("lang", "en"));
 * List<Hit> hits = index.search("lock +mutex -zookeeper").hits();
 * }</pre>
 */
public final class SearchIndex {
  private static final long TEXT_A_COMMIT = 1 << 20;
  private static final long ARGUMENTS_A_COMMIT = 256 << 10;

  private final Backend backend;
  private final OpenIndex.Settings settings;
  private final OpenIndex shared;

  /** The generation of a rebuild, which this handle keeps to. */
  private final @Nullable Generation pinned;

  private SearchIndex(
      Backend backend, OpenIndex.Settings settings, OpenIndex shared, @Nullable Generation pinned) {
    this.backend = backend;
    this.settings = settings;
    this.shared = shared;
    this.pinned = pinned;
  }

  /** The index of this name, in English and in one partition. */
  public static SearchIndex of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Adds a document, in place of any with its id. */
  public void put(Document document) {
    putAll(List.of(document));
  }

  /**
   * Puts many documents, analysing them on the common pool. Of two with one id, the later stays.
   * All are checked before any is sent.
   */
  public void putAll(Collection<Document> documents) {
    List<Document.Draft> drafts =
        documents.stream().map(document -> document.draft(backend)).toList();
    Map<String, Document.Draft> latest = new LinkedHashMap<>();
    drafts.forEach(draft -> latest.put(draft.id(), draft));
    write(
        latest.values(),
        Document.Draft::id,
        draft -> draft.bytes() * ARGUMENTS_A_COMMIT / TEXT_A_COMMIT,
        batch -> Commit.put(batch, analysis()),
        true);
  }

  /**
   * Changes a document's numbers, tags or sort strings, and keeps its text. Returns false if there
   * is no such document.
   */
  @CanIgnoreReturnValue
  public boolean update(Update update) {
    return updateAll(List.of(update)) == 1;
  }

  /** Applies updates in order, and returns how many found their document. */
  @CanIgnoreReturnValue
  public long updateAll(Collection<Update> updates) {
    updates.forEach(Update::check);
    return write(
        updates,
        update -> update.id,
        update -> update.attributes.encode().length,
        Commit::update,
        false);
  }

  /** Returns whether there was such a document. It works on a full Redis too. */
  @CanIgnoreReturnValue
  public boolean delete(String id) {
    return deleteAll(Collections.singletonList(id)) == 1;
  }

  /** Returns how many of the documents there were. */
  @CanIgnoreReturnValue
  public long deleteAll(Collection<String> ids) {
    ids.forEach(id -> Limits.name(id, "document's id"));
    return write(new LinkedHashSet<>(ids), id -> id, id -> 0, Commit::delete, false);
  }

  /** The ten best hits for what a person typed; see {@link Query#parse}. */
  public Results search(String typed) {
    return search(Query.parse(typed));
  }

  public Results search(Query query) {
    requireNonNull(query, "The query is null");
    return using(
            false,
            false,
            generation -> new Search(backend, generation, query, analysis(), shared.cache()).run())
        .orElse(Results.NONE);
  }

  /** The number of documents. */
  public long size() {
    return using(false, false, Generation::size).orElse(0L);
  }

  /**
   * Begins a new index beside this one, with this handle's settings, which may differ from the live
   * index's. It replaces any rebuild under way.
   */
  public Rebuild rebuild() {
    Generation generation = shared.catalog().begin();
    return new Rebuild(shared.catalog(), generation, pinnedTo(generation));
  }

  /** The new index of a rebuild that any client has under way, with that rebuild's settings. */
  public Optional<SearchIndex> rebuilding() {
    return shared.catalog().next().map(this::pinnedTo);
  }

  /**
   * Deletes the index with its settings and any rebuild, without holding Redis up. A later put
   * begins a new one.
   */
  public void drop() {
    checkState(pinned == null, "To delete the index of a rebuild, close the rebuild");
    shared.catalog().drop();
  }

  private Analysis analysis() {
    return Analysis.of(settings.language());
  }

  private SearchIndex pinnedTo(Generation generation) {
    Catalog.Build build = generation.build;
    return new SearchIndex(
        backend,
        new OpenIndex.Settings(
            settings.name(),
            build.partitions(),
            Language.valueOf(build.language()),
            settings.cacheBytes()),
        shared,
        generation);
  }

  @CanIgnoreReturnValue
  private <T> long write(
      Collection<T> items,
      Function<T, String> idOf,
      ToLongFunction<T> bytes,
      Function<List<T>, Commit> commitOf,
      boolean creates) {
    Map<Integer, List<T>> byPartition =
        items.stream()
            .collect(
                Collectors.groupingBy(
                    item -> Generation.partitionOf(idOf.apply(item), settings.partitions())));
    long found = 0;
    boolean someApplied = false;
    try {
      for (Map.Entry<Integer, List<T>> share : byPartition.entrySet()) {
        List<List<T>> batches =
            Batches.of(
                share.getValue(),
                Commit.MOST_DOCUMENTS,
                ARGUMENTS_A_COMMIT,
                item -> bytes.applyAsLong(item) + idOf.apply(item).length());
        int left = batches.size();
        Iterator<Commit> commits = Batches.mapAhead(batches, commitOf);
        while (commits.hasNext()) {
          Commit commit = commits.next();
          left--;
          Generation.Pace pace =
              left > 0
                  ? Generation.Pace.MORE_FOLLOW
                  : batches.size() > 1 ? Generation.Pace.LAST : Generation.Pace.ALONE;
          found +=
              using(true, creates, generation -> generation.write(share.getKey(), commit, pace))
                  .orElse(0L);
          someApplied = true;
        }
      }
    } catch (UnavailableException e) {
      throw Progress.failure(someApplied, e);
    }
    return found;
  }

  /**
   * Works on the live generation, or on its successor if it turns out to be gone. Returns nothing
   * if there is no index.
   */
  private <R> Optional<R> using(boolean writes, boolean creates, Function<Generation, R> work) {
    while (true) {
      Optional<Generation> generation =
          pinned == null ? shared.catalog().live(writes, creates) : Optional.of(pinned);
      try {
        return generation.map(work);
      } catch (Generation.Gone e) {
        if (pinned != null) {
          throw shared.catalog().superseded();
        }
        shared.catalog().forget(generation.orElseThrow());
      }
    }
  }

  /** The settings of a {@link SearchIndex}. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private Language language = Language.ENGLISH;
    private int partitions = 1;
    private long cacheBytes = 64 << 20;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /** The language of stemming and stop words; English by default. It is stored with the index. */
    @CanIgnoreReturnValue
    public Builder language(Language language) {
      this.language = requireNonNull(language, "The language is null");
      return this;
    }

    /**
     * Spreads the documents over this many keys and slots, up to 256; 1 by default. It is stored
     * with the index.
     */
    @CanIgnoreReturnValue
    public Builder partitions(int count) {
      partitions = (int) Limits.between(count, 1, 256, "count of partitions");
      return this;
    }

    /** How much this JVM keeps of the index's postings and stored values; 64 MiB by default. */
    @CanIgnoreReturnValue
    public Builder cacheBytes(long bytes) {
      cacheBytes = Limits.between(bytes, 0, Long.MAX_VALUE, "size of the cache");
      return this;
    }

    public SearchIndex build() {
      OpenIndex.Settings settings = new OpenIndex.Settings(name, partitions, language, cacheBytes);
      return new SearchIndex(backend, settings, OpenIndex.of(backend, settings), null);
    }
  }
}
