package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.Job;
import dev.redisrecipes.queues.JobHandler;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.Worker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/** Turns {@link JobListener} methods into workers, which run from readiness to shutdown. */
final class JobListeners
    implements SmartInitializingSingleton,
        ApplicationListener<ApplicationReadyEvent>,
        SmartLifecycle {
  private final ConfigurableListableBeanFactory beans;
  private final Recipes recipes;
  private final RecipesProperties.Workers settings;
  private final Map<String, BeanMethod> methodsByQueue = new HashMap<>();
  private final List<Worker.Builder> declared = new ArrayList<>();
  private List<Worker> running = List.of();
  private boolean ready;

  JobListeners(
      ConfigurableListableBeanFactory beans, Recipes recipes, RecipesProperties.Workers settings) {
    this.beans = beans;
    this.recipes = recipes;
    this.settings = settings;
  }

  @Override
  public void afterSingletonsInstantiated() {
    for (BeanMethod listener : BeanMethod.annotatedWith(JobListener.class, beans)) {
      listener.check("@JobListener", () -> declared.add(workerFor(listener)));
    }
  }

  @Override
  public synchronized void onApplicationEvent(ApplicationReadyEvent event) {
    // The events of a child context come here too.
    if (event.getApplicationContext().getBeanFactory().equals(beans)) {
      ready = true;
      start();
    }
  }

  /** Does nothing at the first start, which comes before readiness. A restart comes after it. */
  @Override
  public synchronized void start() {
    if (ready && settings.enabled() && running.isEmpty()) {
      running = declared.stream().map(Worker.Builder::start).toList();
    }
  }

  /** All at once, so that their grace periods overlap. */
  @Override
  public synchronized void stop() {
    running.stream()
        .map(
            worker ->
                CompletableFuture.runAsync(
                    worker::close, task -> new Thread(task, "recipes-drain").start()))
        .toList()
        .forEach(CompletableFuture::join);
    running = List.of();
  }

  @Override
  public synchronized boolean isRunning() {
    return !running.isEmpty();
  }

  private Worker.Builder workerFor(BeanMethod listener) {
    Method method = listener.method();
    checkArgument(
        method.getParameterCount() == 1, "It must take one parameter: the payload, or a Job of it");
    checkArgument(
        method.getReturnType() == void.class && !listener.isAsync(),
        "It must return void and not be @Async, since returning completes the job");
    checkArgument(
        !Modifier.isStatic(method.getModifiers()) && beans.isSingleton(listener.beanName()),
        "It must be an instance method of a singleton");

    JobListener annotation =
        requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, JobListener.class));
    String queue = resolve(annotation.value());
    BeanMethod other = methodsByQueue.putIfAbsent(queue, listener);
    checkArgument(other == null, "%s already handles the queue %s", other, queue);

    ResolvableType parameter = ResolvableType.forMethodParameter(method, 0, listener.beanType());
    boolean takesJob = parameter.toClass() == Job.class;
    Worker.Builder worker =
        Worker.builder()
            .concurrency(number(resolve(annotation.concurrency())))
            .gracePeriod(settings.gracePeriod())
            .serve(
                queueOf(queue, takesJob ? parameter.getGeneric() : parameter),
                handler(listener, takesJob));
    String timeLimit = resolve(annotation.timeLimit());
    return timeLimit.isEmpty() ? worker : worker.timeLimit(DurationStyle.detectAndParse(timeLimit));
  }

  @SuppressWarnings("unchecked") // The payload's type is compared with the bean's.
  private JobQueue<Object> queueOf(String name, ResolvableType payload) {
    for (var bean : beans.getBeansOfType(JobQueue.class).entrySet()) {
      if (bean.getValue().name().equals(name)) {
        ResolvableType holds =
            beans.containsBeanDefinition(bean.getKey())
                ? beans.getMergedBeanDefinition(bean.getKey()).getResolvableType().getGeneric()
                : ResolvableType.NONE;
        checkArgument(
            holds.resolve() == null || payload.resolve() == null || payload.isAssignableFrom(holds),
            "It takes %s, but the queue bean %s holds %s",
            payload,
            bean.getKey(),
            holds);
        return bean.getValue();
      }
    }
    checkArgument(payload.toClass() != Object.class, "It must name the type of the payload");
    return JobQueue.of(recipes, name, DeclaredTypes.codec(recipes, DeclaredTypes.exact(payload)));
  }

  private JobHandler<Object> handler(BeanMethod listener, boolean takesJob) {
    Object bean = beans.getBean(listener.beanName());
    Method method = AopUtils.selectInvocableMethod(listener.method(), bean.getClass());
    checkArgument(
        !(AopUtils.isCglibProxy(bean) && Modifier.isFinal(method.getModifiers())),
        "It is final, so the bean's proxy cannot pass the call on");
    ReflectionUtils.makeAccessible(method);
    return job -> {
      try {
        method.invoke(bean, takesJob ? job : job.payload());
      } catch (InvocationTargetException e) {
        ReflectionUtils.rethrowException(e.getTargetException());
      }
    };
  }

  private String resolve(String text) {
    String resolved = Strings.nullToEmpty(beans.resolveEmbeddedValue(text));
    checkArgument(!resolved.contains("${"), "No property fills the placeholder in %s", text);
    return resolved;
  }

  private static int number(String concurrency) {
    checkArgument(
        concurrency.strip().matches("\\d{1,9}"), "The concurrency '%s' is no number", concurrency);
    return Integer.parseInt(concurrency.strip());
  }
}
