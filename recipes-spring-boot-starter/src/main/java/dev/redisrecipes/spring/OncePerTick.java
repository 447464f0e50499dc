package dev.redisrecipes.spring;

import dev.redisrecipes.locks.RunOnce;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs each tick of a {@code @Scheduled} method on one instance, with the guarantees of {@link
 * RunOnce}: at most once, and never while the run before it goes on. With {@code fixedRate} or
 * {@code fixedDelay}, a tick is each such period since 1970. A direct call of the method just runs
 * it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface OncePerTick {
  /**
   * The name that the instances share, which may hold property placeholders. By default it is that
   * of the class and the method, so give one if you might rename those.
   */
  String value() default "";
}
