package dev.redisrecipes.web;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps rendered pages, but only those of the items that are viewed most.
 *
 * <ul>
 *   <li><b>Only popular pages.</b> Each request counts as a view of its item, and views lose half
 *       their weight with each half-life. A page is stored and served only while its item ranks
 *       high enough, and a dynamic one never.
 *   <li><b>Never mixed up.</b> Two requests share a page only if their item, address and variants
 *       are equal to the byte. Redis gets only a SHA-256 of the address and the variants.
 *   <li><b>As a {@link Cache},</b> it renders a page once across instances, lets no slow render
 *       undo an invalidation, goes straight to the renderer while Redis is down, and is safe under
 *       any eviction policy. Invalidations are vital. A view is sent once.
 *   <li><b>Slots.</b> Pages spread over slots. The counts are in one.
 * </ul>
 */
public final class PageCache<T> {
  private static final Script VIEW = Script.load(PageCache.class, "pages/view", Effect.WRITE);
  private static final Script INVALIDATE =
      Script.load(PageCache.class, "pages/invalidate", Effect.CONFIRMED);

  /** Items below the top are counted too, so that they can rise into it. */
  private static final int COUNTED_FOR_EACH_CACHED = 4;

  /** Everything that a page depends on. */
  public static final class Request {
    private final String item;
    private final String address;
    private final SortedMap<String, String> variants;
    private final boolean dynamic;

    private Request(
        String item, String address, SortedMap<String, String> variants, boolean dynamic) {
      this.item = item;
      this.address = address;
      this.variants = variants;
      this.dynamic = dynamic;
    }

    /** A request for a page about an item. Give the whole address, with its host and query. */
    public static Request of(String item, String address) {
      return new Request(
          Limits.name(item, "item"),
          requireNonNull(address, "The address is null"),
          new TreeMap<>(),
          false);
    }

    /** The same request with something else that changes the page, such as the language. */
    public Request varyBy(String name, String value) {
      requireNonNull(name, "The variant's name is null");
      checkArgument(!variants.containsKey(name), "The request already varies by %s", name);
      SortedMap<String, String> more = new TreeMap<>(variants);
      more.put(name, requireNonNull(value, "The variant's value is null"));
      return new Request(item, address, more, dynamic);
    }

    /** The same request, which is rendered every time if this or an earlier condition holds. */
    public Request dynamicIf(boolean condition) {
      return new Request(item, address, variants, dynamic || condition);
    }

    private String digest() {
      List<String> words = new ArrayList<>(List.of(item, address));
      variants.forEach((name, value) -> Collections.addAll(words, name, value));
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(Hashing.sha256().hashBytes(Texts.pack(words)).asBytes());
    }
  }

  private final Backend backend;
  private final Outage outage;
  private final Cache<T> pages;
  private final Key views;
  private final Key versions;
  private final int top;
  private final long halfLifeMillis;
  private final Duration patience;

  private PageCache(Builder<T> builder) {
    this.backend = builder.backend;
    this.outage = backend.service(Outage.class, Outage::new);
    this.pages = builder.pages.build("page");
    this.views = backend.key("page", builder.name).part("views");
    this.versions = backend.key("page", builder.name).part("versions");
    this.top = builder.top;
    this.halfLifeMillis = builder.halfLifeMillis;
    this.patience = pages.patience();
  }

  /** The cache of this name, which keeps pages of the 10,000 most viewed items for 5 minutes. */
  public static <T> PageCache<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  /** See {@link #of(Recipes, String, Class)}. */
  public static <T> PageCache<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(recipes, name, codec);
  }

  /** Counts a view, and returns the cached page or else the renderer's. */
  @CanIgnoreReturnValue
  public T get(Request request, Supplier<T> renderer) {
    requireNonNull(renderer, "The renderer is null");
    String digest = request.digest();
    Function<String, Optional<T>> render =
        key -> Optional.of(requireNonNull(renderer.get(), "The renderer returned null"));
    Call view =
        VIEW.call(views, versions)
            .arg(request.item)
            .arg(halfLifeMillis)
            .arg(top)
            .arg((long) COUNTED_FOR_EACH_CACHED * top);
    Optional<String> version =
        outage.attempt(
            views, () -> backend.run(view.toleratingEviction().within(patience)).asText());
    if (request.dynamic || version.equals(Optional.of(""))) {
      return render.apply(digest).orElseThrow();
    }
    return version.isPresent()
        ? pages.get(digest + ":" + version.get(), render).orElseThrow()
        : pages.getWithoutRedis(digest, render).orElseThrow();
  }

  /** Drops every page of an item. */
  public void invalidate(String item) {
    Call call = INVALIDATE.call(versions).arg(Limits.name(item, "item"));
    backend.service(Flights.class, Flights::new).forgetAllWithoutClaim();
    backend.run(call.toleratingEviction());
  }

  /** Drops every page, as {@link Cache#clear} does, and keeps the counts. */
  public void clear() {
    pages.clear();
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Cache.Builder<T> pages;
    private int top = 10_000;
    private long halfLifeMillis = Duration.ofHours(1).toMillis();

    private Builder(Recipes recipes, String name, Codec<T> codec) {
      this.backend = recipes.backend();
      this.name = name;
      this.pages = Cache.builder(recipes, name, codec).lifetime(Duration.ofMinutes(5));
    }

    /**
     * How many of the most viewed items have their pages cached: up to a million, 10,000 by
     * default.
     */
    public Builder<T> topItems(int count) {
      top = (int) Limits.between(count, 1, 1_000_000, "count of items");
      return this;
    }

    /** The time in which a view loses half its weight; an hour by default. */
    public Builder<T> halfLife(Duration time) {
      halfLifeMillis = Lifetimes.millis(time, "half-life");
      return this;
    }

    /** The longest that a page is kept; 5 minutes by default. */
    public Builder<T> lifetime(Duration lifetime) {
      pages.lifetime(lifetime);
      return this;
    }

    /** See {@link Cache.Builder#loadTimeout}. */
    public Builder<T> renderTimeout(Duration timeout) {
      pages.loadTimeout(timeout);
      return this;
    }

    /** See {@link Cache.Builder#patience}. */
    public Builder<T> patience(Duration patience) {
      pages.patience(patience);
      return this;
    }

    public PageCache<T> build() {
      return new PageCache<>(this);
    }
  }
}
