/**
 * A Lua 5.1 interpreter that knows nothing of Redis. Values are {@link Nil}, {@code Boolean},
 * {@code Double}, {@code String} (one char for each byte), {@link LuaTable} and {@link
 * LuaFunction}.
 */
@NullMarked
package dev.redisrecipes.embedded.lua;

import org.jspecify.annotations.NullMarked;
