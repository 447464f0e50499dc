/** Search and autocomplete, beside RediSearch and the textbook recipes. */
@NullMarked
package dev.redisrecipes.benchmarks.search;

import org.jspecify.annotations.NullMarked;
