package dev.redisrecipes.embedded.junit;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives tests a server through a {@link TestRedis} parameter. A test and its {@code @BeforeEach}
 * methods share one that starts empty; one taken in {@code @BeforeAll} or a constructor serves the
 * whole class.
 *
 * <p>The system property {@code redis.test.server} chooses the server:
 *
 * <ul>
 *   <li>{@code embedded}, the default, or {@code embedded-cluster};
 *   <li>{@code process} for the {@code redis-server} on the path, or {@code process:FILE};
 *   <li>{@code container} for Testcontainers, or {@code container:IMAGE};
 *   <li>a {@code redis://} or {@code rediss://} URI. That server is never flushed, so keep to
 *       {@link TestRedis#namespace}.
 * </ul>
 *
 * <p>A test that moves the clock or injects faults takes an {@link EmbeddedRedis} parameter, which
 * is embedded whatever the property says. All these tests carry the tag {@code redis}.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("redis")
@ExtendWith(RedisExtension.class)
public @interface RedisTest {}
