package dev.redisrecipes.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A method of a bean, found from the bean's type so that a lazy bean is found too. */
record BeanMethod(String beanName, Class<?> beanType, Method method) {
  static List<BeanMethod> annotatedWith(
      Class<? extends Annotation> annotation, ConfigurableListableBeanFactory beans) {
    return matching(
        beans, (type, method) -> AnnotatedElementUtils.hasAnnotation(method, annotation));
  }

  static List<BeanMethod> matching(
      ConfigurableListableBeanFactory beans, BiPredicate<Class<?>, Method> wanted) {
    List<BeanMethod> found = new ArrayList<>();
    for (String name : beans.getBeanNamesForType(Object.class)) {
      Class<?> target =
          ScopedProxyUtils.isScopedTarget(name)
              ? null
              : AutoProxyUtils.determineTargetClass(beans, name);
      if (target != null) {
        Class<?> type = ClassUtils.getUserClass(target);
        methodsOf(type, method -> wanted.test(type, method))
            .forEach(method -> found.add(new BeanMethod(name, type, method)));
      }
    }
    return found;
  }

  private static Set<Method> methodsOf(Class<?> type, ReflectionUtils.MethodFilter filter) {
    if (type.getName().startsWith("org.springframework.")
        && !AnnotatedElementUtils.isAnnotated(type, Component.class)) {
      return Set.of();
    }
    try {
      return MethodIntrospector.selectMethods(type, filter);
    } catch (IllegalStateException | LinkageError e) {
      // A library's bean whose methods name classes that are absent, which Spring tolerates too.
      return Set.of();
    }
  }

  /** Runs the checks of a declaration, and names the method if one fails. */
  void check(String annotation, Runnable checks) {
    try {
      checks.run();
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          annotation + " on " + this + " is wrong. " + e.getMessage(), e);
    }
  }

  boolean isAsync() {
    return AnnotatedElementUtils.hasAnnotation(method, Async.class)
        || AnnotatedElementUtils.hasAnnotation(beanType, Async.class);
  }

  @Override
  public String toString() {
    return beanType.getName() + "." + method.getName();
  }
}
