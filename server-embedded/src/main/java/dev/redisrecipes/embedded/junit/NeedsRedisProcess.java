package dev.redisrecipes.embedded.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Skips a test, visibly, where {@link RedisProcess} has no {@code redis-server} to start. */
@Documented
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.redisrecipes.embedded.junit.RedisProcess#isInstalled",
    disabledReason = "Needs redis-server on the path, or in REDIS_SERVER")
public @interface NeedsRedisProcess {}
