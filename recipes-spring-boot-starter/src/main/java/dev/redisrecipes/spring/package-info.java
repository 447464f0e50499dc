/** The Spring Boot starter: configuration, annotations, caching, health and test support. */
@NullMarked
package dev.redisrecipes.spring;

import org.jspecify.annotations.NullMarked;
