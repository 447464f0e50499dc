package dev.redisrecipes.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a {@code @SpringBootTest} an embedded server that lives as long as its cached context, in
 * place of whatever {@code spring.data.redis.*} names. Inject {@link EmbeddedRedisControl} to clear
 * it or move its clock. It needs {@code dev.redisrecipes:server-embedded} among the tests'
 * dependencies.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AutoConfigureEmbeddedRedis {}
