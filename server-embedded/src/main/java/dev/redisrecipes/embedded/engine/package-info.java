/** Runs commands for clients, with no knowledge of sockets or of any one command. */
@NullMarked
package dev.redisrecipes.embedded.engine;

import org.jspecify.annotations.NullMarked;
