/**
 * Joins the Lua interpreter to the server: the {@code redis} table and the libraries that Redis
 * adds.
 */
@NullMarked
package dev.redisrecipes.embedded.scripting;

import org.jspecify.annotations.NullMarked;
