package dev.redisrecipes.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.core.MethodClassKey;

/**
 * Tells our caches two things that Spring's interface for caches does not: the type that a method
 * declares, and when a call that missed has ended without a value to store.
 */
@SuppressWarnings("serial") // Like Spring's own, it is serializable in name only.
final class TypedCacheInterceptor extends CacheInterceptor {
  private static final ThreadLocal<List<SpringCache>> CACHES_OF_THIS_CALL = new ThreadLocal<>();

  private final ConfigurableListableBeanFactory beans;
  private final Map<MethodClassKey, Type> types = new ConcurrentHashMap<>();

  TypedCacheInterceptor(CacheInterceptor standard, ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    configure(
        standard::getErrorHandler, standard::getKeyGenerator, standard::getCacheResolver, null);
    setCacheOperationSource(standard.getCacheOperationSource());
  }

  @Override
  public void afterSingletonsInstantiated() {
    super.afterSingletonsInstantiated();
    if (getCacheResolver() instanceof SimpleCacheResolver resolver
        && resolver.getCacheManager() instanceof RecipesCacheManager manager) {
      for (BeanMethod cached :
          BeanMethod.matching(beans, (type, method) -> !namesStoredBy(type, method).isEmpty())) {
        cached.check(
            "Caching",
            () ->
                namesStoredBy(cached.beanType(), cached.method())
                    .forEach(
                        name -> manager.declare(name, typeOf(cached.method(), cached.beanType()))));
      }
    }
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    List<SpringCache> outer = CACHES_OF_THIS_CALL.get();
    List<SpringCache> caches = new ArrayList<>(2);
    CACHES_OF_THIS_CALL.set(caches);
    try {
      return super.invoke(invocation);
    } finally {
      CACHES_OF_THIS_CALL.set(outer);
      caches.forEach(SpringCache::endCall);
    }
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
    List<Cache> caches = new ArrayList<>(super.getCaches(context, resolver));
    if (stores(context.getOperation(), context.getMethod())) {
      caches.replaceAll(
          cache -> cache instanceof SpringCache ours ? forCall(ours, context) : cache);
    }
    return caches;
  }

  private SpringCache forCall(SpringCache cache, CacheOperationInvocationContext<?> context) {
    SpringCache typed =
        cache.forCall(
            typeOf(context.getMethod(), AopProxyUtils.ultimateTargetClass(context.getTarget())));
    CACHES_OF_THIS_CALL.get().add(typed);
    return typed;
  }

  private Type typeOf(Method method, Class<?> beanType) {
    return types.computeIfAbsent(
        new MethodClassKey(method, beanType), ignored -> DeclaredTypes.cachedBy(method, beanType));
  }

  private List<String> namesStoredBy(Class<?> type, Method method) {
    Collection<CacheOperation> operations =
        requireNonNull(getCacheOperationSource()).getCacheOperations(method, type);
    return Stream.ofNullable(operations)
        .flatMap(Collection::stream)
        .filter(operation -> stores(operation, method))
        .filter(
            operation ->
                operation.getCacheResolver().isEmpty() && operation.getCacheManager().isEmpty())
        .flatMap(operation -> operation.getCacheNames().stream())
        .toList();
  }

  private static boolean stores(CacheOperation operation, Method method) {
    return !(operation instanceof CacheEvictOperation) && method.getReturnType() != void.class;
  }
}
