/** Hands a JUnit test its Redis: start at {@link RedisTest}. */
@NullMarked
package dev.redisrecipes.embedded.junit;

import org.jspecify.annotations.NullMarked;
