package dev.redisrecipes.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method of a singleton bean the handler of a queue's jobs. It returns {@code void} and
 * takes the payload, or a {@code Job} of it. Returning completes the job, and throwing fails the
 * attempt. A job runs at least once, so the method should be idempotent.
 *
 * <p>Its worker starts once the application is ready, and drains before any bean is destroyed. A
 * {@code JobQueue} bean for the same queue supplies the codec, attempts, backoff and lease.
 * Attributes may hold property placeholders.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface JobListener {
  /** The name of the queue. */
  String value();

  /** How many jobs run at once on this instance. */
  String concurrency() default "1";

  /** How long a job may run before it is interrupted, such as {@code 30s}. No limit by default. */
  String timeLimit() default "";
}
