/** A ranked inverted index and autocomplete, on a Redis that has no search module. */
@NullMarked
package dev.redisrecipes.search;

import org.jspecify.annotations.NullMarked;
