package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkState;

import dev.redisrecipes.CodecException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.web.Cache;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/**
 * One of our caches as Spring sees it. Spring splits a load into {@code get} and {@code put}, so
 * the instance that serves a call of an annotated method keeps the claim between the two.
 */
final class SpringCache implements org.springframework.cache.Cache {
  private final RecipesCacheManager manager;
  private final String name;
  private final @Nullable Type type;
  private final boolean servesOneCall;
  private volatile Cache.@Nullable Load<Object> load;
  private volatile boolean bypassed;

  SpringCache(
      RecipesCacheManager manager, String name, @Nullable Type type, boolean servesOneCall) {
    this.manager = manager;
    this.name = name;
    this.type = type;
    this.servesOneCall = servesOneCall;
  }

  SpringCache forCall(Type declared) {
    return new SpringCache(manager, name, declared, true);
  }

  /** Lets another caller load, if the method threw or its result was not to be cached. */
  void endCall() {
    Cache.Load<Object> claimed = load;
    if (claimed != null) {
      claimed.close();
    }
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getNativeCache() {
    return typedOr(Object.class);
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    if (!servesOneCall) {
      return wrap(peek(typed(), key));
    }
    if (changedInThisTransaction(key)) {
      bypassed = true;
      return null;
    }
    Cache.Lookup<Object> found = typed().lookUp(CacheKeys.text(key));
    if (found instanceof Cache.Hit<Object> hit) {
      return wrap(Optional.of(hit));
    }
    load = (Cache.Load<Object>) found;
    return null;
  }

  @Override
  @SuppressWarnings("unchecked") // It was decoded as that class.
  public <T> @Nullable T get(Object key, @Nullable Class<T> wanted) {
    Cache<Object> cache = wanted == null ? typed() : typedOr(wanted);
    Object value = peek(cache, key).flatMap(Cache.Hit::value).orElse(null);
    checkState(
        value == null || wanted == null || ClassUtils.isAssignableValue(wanted, value),
        "The cache %s does not hold a %s",
        name,
        wanted);
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked") // The loader's type is the declared one.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    Optional<Object> value =
        changedInThisTransaction(key)
            ? call(key, loader)
            : typed().get(CacheKeys.text(key), text -> call(key, loader));
    return (T) value.orElse(null);
  }

  /** Claims nothing, since nothing tells when an asynchronous call has ended without a value. */
  @Override
  public CompletableFuture<?> retrieve(Object key) {
    return CompletableFuture.supplyAsync(() -> peekOrBypass(key), manager.background());
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return CompletableFuture.supplyAsync(() -> join(key, loader), manager.background());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Cache.Load<Object> claimed = load;
    if (claimed != null) {
      claimed.complete(Optional.ofNullable(value));
      Transactions.afterRollback(() -> evictNow(key));
    } else if (!bypassed) {
      if (Transactions.isActive()) {
        evict(key);
      }
      Transactions.afterCommit(() -> putNow(key, value));
    }
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    return value == null
        ? org.springframework.cache.Cache.super.putIfAbsent(key, null)
        : wrap(typedOr(value.getClass()).putIfAbsent(CacheKeys.text(key), value));
  }

  /** Until a transaction ends, others may load the old row anew. */
  @Override
  public void evict(Object key) {
    evictNow(key);
    Transactions.noteChange(List.of(name, CacheKeys.text(key)));
    Transactions.afterEnd(() -> evictNow(key));
  }

  @Override
  public void clear() {
    Cache<Object> cache = typedOr(Object.class);
    cache.clear();
    Transactions.noteChange(name);
    Transactions.afterEnd(cache::clear);
  }

  /** Such a key goes around the cache, which must keep the committed value for everybody else. */
  private boolean changedInThisTransaction(Object key) {
    return Transactions.isActive()
        && (Transactions.hasChanged(name)
            || Transactions.hasChanged(List.of(name, CacheKeys.text(key))));
  }

  private Optional<Cache.Hit<Object>> peek(Cache<Object> cache, Object key) {
    return changedInThisTransaction(key) ? Optional.empty() : cache.peek(CacheKeys.text(key));
  }

  private void evictNow(Object key) {
    manager.handle(name, Object.class).invalidate(CacheKeys.text(key));
  }

  private void putNow(Object key, @Nullable Object value) {
    if (value == null) {
      typedOr(Object.class).putAbsence(CacheKeys.text(key));
    } else {
      typedOr(value.getClass()).put(CacheKeys.text(key), value);
    }
  }

  private @Nullable ValueWrapper peekOrBypass(Object key) {
    try {
      return wrap(peek(typed(), key));
    } catch (CodecException e) {
      return null;
    } catch (UnavailableException e) {
      if (!servesOneCall) {
        throw e;
      }
      bypassed = true;
      return null;
    }
  }

  private <T> @Nullable T join(Object key, Supplier<CompletableFuture<T>> loader) {
    try {
      return get(key, () -> loader.get().join());
    } catch (ValueRetrievalException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private Optional<Object> call(Object key, Callable<?> loader) {
    try {
      Optional<Object> value = Optional.ofNullable(loader.call());
      Transactions.afterRollback(() -> evictNow(key));
      return value;
    } catch (Exception e) {
      throw new ValueRetrievalException(key, loader, e);
    }
  }

  private Cache<Object> typed() {
    return manager.handle(
        name,
        knownType()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "No one type is declared for the cache "
                            + name
                            + ": use get(key, type), or RecipesCacheManager.getCache(name,"
                            + " type)")));
  }

  private Cache<Object> typedOr(Type fallback) {
    return manager.handle(name, knownType().orElse(fallback));
  }

  private Optional<Type> knownType() {
    return type != null ? Optional.of(type) : manager.typeOf(name);
  }

  private static @Nullable ValueWrapper wrap(Optional<Cache.Hit<Object>> found) {
    return found.map(hit -> new SimpleValueWrapper(hit.value().orElse(null))).orElse(null);
  }
}
