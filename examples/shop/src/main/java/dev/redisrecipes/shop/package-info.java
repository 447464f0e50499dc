/** A shop on Spring Boot: search, a flash sale, a delayed cancellation and a nightly task. */
@NullMarked
package dev.redisrecipes.shop;

import org.jspecify.annotations.NullMarked;
