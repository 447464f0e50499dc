/** Logins, carts, caches, stock and a marketplace. */
@NullMarked
package dev.redisrecipes.web;

import org.jspecify.annotations.NullMarked;
