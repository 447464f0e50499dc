package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.RunOnce;
import dev.redisrecipes.spi.Limits;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.util.StringValueResolver;

/**
 * Takes the place of Spring's processor of {@code @Scheduled}, to wrap what it schedules for {@link
 * OncePerTick}. A proxy would not know which schedule had fired, or whether any had.
 */
final class TickScheduling extends ScheduledAnnotationBeanPostProcessor {
  private static final ThreadLocal<Scheduled> IN_PROGRESS = new ThreadLocal<>();

  private record Owner(Object bean, Method method) {}

  private final Map<String, Owner> ownersByName = new ConcurrentHashMap<>();
  private StringValueResolver placeholders = text -> text;
  private @Nullable BeanFactory beans;

  static void install(ConfigurableListableBeanFactory beans) {
    for (String name :
        beans.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, true, false)) {
      if (name.startsWith("org.springframework.")
          && beans.getType(name) == ScheduledAnnotationBeanPostProcessor.class
          && beans instanceof BeanDefinitionRegistry registry) {
        RootBeanDefinition definition = new RootBeanDefinition(TickScheduling.class);
        definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
        registry.removeBeanDefinition(name);
        registry.registerBeanDefinition(name, definition);
      }
    }
  }

  static void checkAll(ConfigurableListableBeanFactory beans) {
    boolean inCharge =
        beans.getBeansOfType(ScheduledAnnotationBeanPostProcessor.class).values().stream()
            .allMatch(TickScheduling.class::isInstance);
    for (BeanMethod task : BeanMethod.annotatedWith(OncePerTick.class, beans)) {
      Method method = task.method();
      task.check(
          "@OncePerTick",
          () -> {
            checkArgument(
                !AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class)
                    .isEmpty(),
                "It needs @Scheduled beside it");
            checkArgument(
                method.getReturnType() == void.class && !task.isAsync(),
                "It must return void and not be @Async, since returning ends the run");
            checkState(
                inCharge,
                "The application has a processor of @Scheduled of its own, which would run it on"
                    + " every instance");
          });
    }
  }

  @Override
  public void setEmbeddedValueResolver(StringValueResolver resolver) {
    super.setEmbeddedValueResolver(resolver);
    placeholders = resolver;
  }

  @Override
  public void setBeanFactory(BeanFactory beanFactory) {
    super.setBeanFactory(beanFactory);
    beans = beanFactory;
  }

  @Override
  protected void processScheduled(Scheduled scheduled, Method method, Object bean) {
    IN_PROGRESS.set(scheduled);
    try {
      super.processScheduled(scheduled, method, bean);
    } finally {
      IN_PROGRESS.remove();
    }
  }

  @Override
  protected Runnable createRunnable(Object bean, Method method, @Nullable String qualifier) {
    Runnable task = super.createRunnable(bean, method, qualifier);
    OncePerTick once = AnnotatedElementUtils.findMergedAnnotation(method, OncePerTick.class);
    if (once == null) {
      return task;
    }
    String name =
        once.value().isEmpty()
            ? AopProxyUtils.ultimateTargetClass(bean).getName() + "." + method.getName()
            : resolve(once.value());
    Owner owner = new Owner(bean, method);
    Owner first = ownersByName.computeIfAbsent(Limits.name(name, "name"), ignored -> owner);
    checkArgument(
        first.equals(owner), "%s has the same @OncePerTick name, %s", first.method(), name);
    return Ticks.of(IN_PROGRESS.get(), this::resolve, Instant.now())
        .<Runnable>map(
            ticks ->
                new Guarded(
                    task,
                    qualifier,
                    name,
                    ticks,
                    requireNonNull(beans).getBeanProvider(Recipes.class)))
        .orElse(task);
  }

  private String resolve(String text) {
    return Strings.nullToEmpty(placeholders.resolveStringValue(text));
  }

  private record Guarded(
      Runnable task,
      @Nullable String qualifier,
      String name,
      Ticks ticks,
      ObjectProvider<Recipes> recipes)
      implements SchedulingAwareRunnable {
    @Override
    public void run() {
      ticks.firedAt(Instant.now()).ifPresent(this::run);
    }

    private void run(Instant tick) {
      try {
        RunOnce.of(recipes.getObject(), name).run(tick, lease -> task.run());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public @Nullable String getQualifier() {
      return qualifier;
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }
}
